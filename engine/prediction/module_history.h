#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "engine/data/column.h"

namespace faultgrid {

// The training table, as far as a later release is compared with it.
struct EarlierRelease {
  // Each has a value per module.
  std::vector<std::string> modules;
  std::vector<double> defects;
  std::vector<Column> columns;

  static auto Fields(auto& self) { return std::tie(self.modules, self.defects, self.columns); }
};

// What the earlier release says of a module in the later one.
struct ModuleHistory {
  // Unset for a new module.
  std::optional<Row> earlier_row;
  double earlier_defects = 0;
  // The share of its metrics that differ from before.
  double changed_share = 0;
};

// Finds each of `modules` in `earlier`: by its name or, if it has moved, by a simple name that only
// one vanished and one new module have. `columns` match those of `earlier`. The result is empty
// unless names and metrics show a later release, rather than another project or `earlier` itself.
std::vector<ModuleHistory> TraceModules(const EarlierRelease& earlier,
                                        std::span<const std::string> modules,
                                        std::span<const Column> columns);

}  // namespace faultgrid
