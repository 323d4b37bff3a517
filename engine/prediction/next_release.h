#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/data/column.h"
#include "engine/numeric/matrix.h"

// A model of one release's metrics does poorly on the next, because what was fixed moves on. So on
// a later release `auto` weighs the model's risk against a few signals of each module's history,
// with weights that were learned across projects.

namespace faultgrid {

// What the earlier release says of a module in the later one.
struct ModuleHistory {
  bool is_new = true;
  double earlier_defects = 0;
  // The share of its metrics that differ from before.
  double changed_share = 0;
};

// The training table, as far as a later release is compared with it.
struct EarlierRelease {
  // Each has a value per module.
  std::vector<std::string> modules;
  std::vector<double> defects;
  std::vector<Column> columns;

  static auto Fields(auto& self) { return std::tie(self.modules, self.defects, self.columns); }
};

// A table to rank, with the same columns.
struct LaterRelease {
  std::span<const std::string> modules;
  std::span<const Column> columns;
  // What the model of the metrics says.
  std::span<const double> risks;
  // Empty if unknown.
  std::span<const double> sizes;
};

// Per module of `later`. Empty unless names and metrics show that `later` follows `earlier`, and is
// neither another project nor `earlier` itself.
std::vector<ModuleHistory> TraceModules(const EarlierRelease& earlier, const LaterRelease& later);

inline constexpr std::array<absl::string_view, 2> kSignalNames = {"model", "size"};
using SignalWeights = std::array<double, kSignalNames.size()>;

// What `study predict` learns from the 30 pairs of releases among the public tables.
inline constexpr SignalWeights kBuiltInWeights = {1, 0};

// A row per module, and a column for each of kSignalNames.
Matrix ReleaseSignals(const EarlierRelease& earlier, const LaterRelease& later,
                      std::span<const ModuleHistory> history);

// A risk per row of `signals`. Their mean is `mean_risk`, since the signals tell only the order.
std::vector<double> WeighSignals(const Matrix& signals, const SignalWeights& weights,
                                 double mean_risk);

// A later release whose defects are known.
struct LabelledRelease {
  Matrix signals;
  // Per module; NaN if it has no label.
  std::vector<double> defects;
};

// Each release counts the same, whatever its size. With none, the weights leave the model's order
// as it is.
SignalWeights FitSignalWeights(std::span<const LabelledRelease> releases);

}  // namespace faultgrid
