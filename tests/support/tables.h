#pragma once

#include <string>
#include <vector>

#include "formats/table/defect_table.h"
#include "tests/support/status.h"

namespace faultgrid {

inline DefectTable TableOf(const std::string& text, const TableOptions& options = {}) {
  return Must(ReadDefectTable(text, "t", options));
}

inline std::string RefusalOf(const std::string& text, const TableOptions& options = {}) {
  return ErrorOf(ReadDefectTable(text, "t", options));
}

inline std::vector<std::string> PredictorNames(const DefectTable& table) {
  std::vector<std::string> names;
  names.reserve(table.predictors.size());
  for (const Column& column : table.predictors) names.push_back(column.name);
  return names;
}

}  // namespace faultgrid
