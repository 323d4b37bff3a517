#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/learners/learner.h"

namespace faultgrid {

// Up to three columns that raise a row's risk, the strongest first.
using Reasons = std::vector<uint32_t>;

// Per column, its median or its most frequent category; kMissing if it has no value.
std::vector<double> TypicalValues(std::span<const Column> columns);

// For each row of `columns`. A model that cannot tell its own contributions is asked how far the
// risk falls when one value at a time is replaced by its `typical` one.
absl::StatusOr<std::vector<Reasons>> FindReasons(const Model& model,
                                                 std::span<const Column> columns,
                                                 std::span<const double> typical);

}  // namespace faultgrid
