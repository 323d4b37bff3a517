#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/data/column.h"

namespace faultgrid {

// The share of all lines that a team is taken to have time to review.
inline constexpr double kReviewBudget = 0.2;

// The numeric column whose name best says "lines of code", such as `loc` or `LOC_TOTAL`.
std::optional<size_t> FindSizeColumn(std::span<const Column> columns);

// The lines that it costs to review each module: at least one, and the median if unknown.
std::vector<double> ReviewCosts(std::span<const double> sizes);

// Rankings that learn nothing.
enum class SizeBaseline {
  kManualDown,  // Largest first.
  kManualUp,    // Smallest first.
  // Largest first, but the largest of all, as many as fit into the review budget, come last and
  // from the smallest up.
  kOne,
};

inline constexpr std::array kSizeBaselines = {SizeBaseline::kManualDown, SizeBaseline::kManualUp,
                                              SizeBaseline::kOne};

// "ManualDown", "ManualUp" or "ONE".
absl::string_view NameOf(SizeBaseline baseline);

// A score per module; the highest comes first. Modules of one size tie.
std::vector<double> BaselineScores(SizeBaseline baseline, std::span<const double> sizes);

// Scores that order modules for a budget of lines, where risks order them for a budget of modules.
// The highest comes first.
std::vector<double> RisksPerLine(std::span<const double> risks, std::span<const double> sizes);

}  // namespace faultgrid
