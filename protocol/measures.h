#pragma once

#include <array>
#include <vector>

#include "faultgrid/v1/grid.pb.h"

namespace faultgrid {

// One of the fields of v1::Measures, for code that treats them alike.
struct Measure {
  const char* name;
  // For people.
  const char* title;
  double (v1::Measures::*getter)() const;
  void (v1::Measures::*setter)(double);

  double Of(const v1::Measures& measures) const { return (measures.*getter)(); }
  void Set(v1::Measures& measures, double value) const { (measures.*setter)(value); }

  // In the order of the row's cells.
  std::vector<double> ScoresOf(const v1::MetaBaseRow& row) const {
    std::vector<double> scores;
    for (const v1::Cell& cell : row.cells()) scores.push_back(Of(cell.scores()));
    return scores;
  }
};

inline constexpr std::array kMeasures = {
    Measure{"auc", "AUC", &v1::Measures::auc, &v1::Measures::set_auc},
    Measure{"balance", "Balance", &v1::Measures::balance, &v1::Measures::set_balance}};

}  // namespace faultgrid
