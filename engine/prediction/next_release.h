#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/data/column.h"
#include "engine/numeric/matrix.h"
#include "engine/prediction/module_history.h"
#include "engine/prediction/name_effects.h"

// A model of one release does poorly on the next, because defects follow the work, and the work
// moves on. So on a later release `auto` weighs the model's risk against each module's history,
// with weights that were learned across projects.

namespace faultgrid {

// A table to rank, and what the earlier release says of it. Each span is per module.
struct LaterRelease {
  std::span<const std::string> modules;
  std::span<const Column> columns;
  std::optional<size_t> size_column;
  // By the metrics alone.
  std::span<const double> risks;
  std::span<const ModuleHistory> history;
};

inline constexpr std::array<absl::string_view, 9> kSignalNames = {
    "model",  "name",          "size",        "mean_metric",   "earlier_defects",
    "is_new", "changed_share", "size_change", "package_change"};
using SignalWeights = std::array<double, kSignalNames.size()>;

// What `study predict` learns from the 30 pairs of releases among the public tables.
inline constexpr SignalWeights kBuiltInWeights = {0.226, 0.296, 0.253, 0.595, 0.248,
                                                  0.306, 0.180, 0.086, 0.481};

// A row per module, and a column for each of kSignalNames.
Matrix ReleaseSignals(const EarlierRelease& earlier, const NameEffects& names,
                      const LaterRelease& later);

// A risk per row of `signals`. The signals tell how modules differ but not how many will fail, so
// the risks are shifted to have the mean `mean_risk`.
std::vector<double> WeighSignals(const Matrix& signals, const SignalWeights& weights,
                                 double mean_risk);

// A later release whose defects are known.
struct LabelledRelease {
  Matrix signals;
  // Per module; kMissing if it has no label.
  std::vector<double> defects;
};

// Each release counts the same, whatever its size. With none, the weights are those of the model
// and the names alone.
SignalWeights FitSignalWeights(std::span<const LabelledRelease> releases);

}  // namespace faultgrid
