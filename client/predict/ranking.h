#pragma once

#include <cstddef>
#include <ostream>
#include <string>

#include "faultgrid/v1/predict.pb.h"
#include "formats/output/sheet.h"

namespace faultgrid {

// The top of a ranking, in the forms that it is printed in.
class Ranking {
 public:
  // `answer` must outlive it. A `top` of 0 shows all modules.
  Ranking(const v1::PredictAnswer& answer, v1::RankedModules ranked, v1::ModuleNames names,
          size_t top);

  // The table that was ranked.
  static const v1::ModuleTable& TableOf(const v1::PredictAnswer& answer);

  std::string Heading() const;
  Sheet SheetForPeople() const;
  Sheet SheetForPrograms() const;
  void WriteSarif(std::ostream& out) const;

 private:
  int64_t RowNumber(const v1::RankedModule& module) const;
  std::string Name(const v1::RankedModule& module) const;
  // Such as "loc 1203, rfc 88".
  std::string Reasons(const v1::RankedModule& module) const;
  bool HasHistory() const;

  const v1::PredictAnswer& answer_;
  v1::RankedModules ranked_;
  const v1::ModuleNames names_;
  // Before the ranking was cut short.
  const size_t modules_;
  const size_t flagged_;
};

}  // namespace faultgrid
