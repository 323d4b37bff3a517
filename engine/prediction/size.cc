#include "engine/prediction/size.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <limits>
#include <numeric>
#include <string>

#include "absl/strings/ascii.h"

namespace faultgrid {
namespace {

// In lower case and without punctuation, from the surest to the least sure.
// clang-format off
constexpr absl::string_view kSizeNames[] = {
    "loc", "sloc", "nloc", "ncloc", "loctotal", "totalloc", "tloc", "linesofcode",
    "numberoflinesofcode", "ckoonumberoflinesofcode", "codelines", "countlinecode", "lines",
    "numberoflines", "numlines", "nlines", "totallines", "linecount", "countline", "locexecutable",
    "executableloc", "lloc", "ncss", "size"};
// clang-format on

std::string PlainName(const Column& column) {
  std::string name = absl::AsciiStrToLower(column.name);
  std::erase_if(name, [](char letter) { return !absl::ascii_isalnum(letter); });
  return name;
}

// The least cost among the largest modules that together fit into the budget. Modules of one size
// stay together. Infinite if the very largest do not fit.
double LeastOfTheLargest(std::vector<double> costs) {
  std::ranges::sort(costs, std::greater());
  double left = kReviewBudget * std::accumulate(costs.begin(), costs.end(), 0.0);
  double least = std::numeric_limits<double>::infinity();
  for (size_t i = 0; i < costs.size() && costs[i] <= left; ++i) {
    left -= costs[i];
    if (i + 1 == costs.size() || costs[i + 1] < costs[i]) least = costs[i];
  }
  return least;
}

}  // namespace

std::optional<size_t> FindSizeColumn(std::span<const Column> columns) {
  std::optional<size_t> best;
  const absl::string_view* best_name = std::end(kSizeNames);
  for (size_t j = 0; j < columns.size(); ++j) {
    if (columns[j].nominal() || std::ranges::all_of(columns[j].values, IsMissing)) continue;
    const absl::string_view* name = std::ranges::find(kSizeNames, PlainName(columns[j]));
    if (name < best_name) {
      best = j;
      best_name = name;
    }
  }
  return best;
}

std::vector<double> ReviewCosts(std::span<const double> sizes) {
  // No real module is larger, and sums of costs stay finite.
  constexpr double kMostLines = 1e15;
  std::vector<double> known;
  std::ranges::remove_copy_if(sizes, std::back_inserter(known), IsMissing);
  if (known.empty()) known.push_back(1);
  const auto median = known.begin() + std::ssize(known) / 2;
  std::ranges::nth_element(known, median);

  std::vector<double> costs;
  costs.reserve(sizes.size());
  for (const double size : sizes) {
    costs.push_back(std::clamp(IsMissing(size) ? *median : size, 1.0, kMostLines));
  }
  return costs;
}

absl::string_view NameOf(SizeBaseline baseline) {
  constexpr absl::string_view kNames[] = {"ManualDown", "ManualUp", "ONE"};
  return kNames[static_cast<size_t>(baseline)];
}

std::vector<double> BaselineScores(SizeBaseline baseline, std::span<const double> sizes) {
  std::vector<double> scores = ReviewCosts(sizes);
  if (baseline == SizeBaseline::kManualDown) return scores;
  const double reversed_from = baseline == SizeBaseline::kOne ? LeastOfTheLargest(scores) : 0;
  for (double& score : scores) {
    if (score >= reversed_from) score = -score;
  }
  return scores;
}

std::vector<double> RisksPerLine(std::span<const double> risks, std::span<const double> sizes) {
  std::vector<double> scores = ReviewCosts(sizes);
  std::ranges::transform(risks, scores, scores.begin(), std::divides());
  return scores;
}

}  // namespace faultgrid
