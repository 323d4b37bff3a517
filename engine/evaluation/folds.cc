#include "engine/evaluation/folds.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "base/random.h"

namespace faultgrid {
namespace {

std::vector<int> DealRows(const Dataset& data, int count) {
  std::vector<int> folds(data.rows());
  int next = 0;
  for (int label = data.classes() - 1; label >= 0; --label) {
    for (Row row = 0; row < data.rows(); ++row) {
      if (data.labels()[row] != label) continue;
      folds[row] = next;
      next = (next + 1) % count;
    }
  }
  return folds;
}

// Takes the patterns from the largest down, equal ones in random order, and puts each into the
// fold that so far has the smallest share of the pattern's classes.
std::vector<int> GroupRows(const Dataset& data, int count, uint64_t seed) {
  const Patterns& patterns = data.patterns();
  const size_t classes = data.classes();
  std::vector<uint32_t> class_rows(classes);
  std::vector<uint32_t> pattern_rows(patterns.size());
  std::vector<uint32_t> pattern_class_rows(patterns.size() * classes);
  for (Row row = 0; row < data.rows(); ++row) {
    ++class_rows[data.labels()[row]];
    ++pattern_rows[patterns.of_row[row]];
    ++pattern_class_rows[patterns.of_row[row] * classes + data.labels()[row]];
  }

  std::vector<uint32_t> order(patterns.size());
  std::iota(order.begin(), order.end(), 0);
  Random(seed).Shuffle(order);
  std::ranges::stable_sort(order, std::greater(), [&](uint32_t p) { return pattern_rows[p]; });

  std::vector<double> class_weights(classes);
  for (size_t c = 0; c < classes; ++c) {
    if (class_rows[c] > 0) class_weights[c] = 1.0 / class_rows[c] / class_rows[c];
  }
  std::vector<uint32_t> fold_rows(count);
  std::vector<uint32_t> fold_class_rows(count * classes);
  std::vector<std::pair<double, uint32_t>> crowding(count);
  std::vector<int> fold_of_pattern(patterns.size());
  for (const uint32_t pattern : order) {
    const auto added = std::span(pattern_class_rows).subspan(pattern * classes, classes);
    for (int fold = 0; fold < count; ++fold) {
      // How much the pattern would raise the sum of this fold's squared class shares.
      double overlap = 0;
      for (size_t c = 0; c < classes; ++c) {
        overlap += class_weights[c] * added[c] * fold_class_rows[fold * classes + c];
      }
      crowding[fold] = {overlap, fold_rows[fold]};
    }
    const int fold = static_cast<int>(std::ranges::min_element(crowding) - crowding.begin());
    fold_of_pattern[pattern] = fold;
    fold_rows[fold] += pattern_rows[pattern];
    for (size_t c = 0; c < classes; ++c) fold_class_rows[fold * classes + c] += added[c];
  }

  std::vector<int> folds(data.rows());
  for (Row row = 0; row < data.rows(); ++row) folds[row] = fold_of_pattern[patterns.of_row[row]];
  return folds;
}

}  // namespace

std::vector<int> AssignFolds(const Dataset& data, const FoldOptions& options) {
  return options.rule == FoldRule::kDealt ? DealRows(data, options.count)
                                          : GroupRows(data, options.count, options.seed);
}

absl::StatusOr<std::vector<Split>> MakeSplits(const Dataset& data, const FoldOptions& options,
                                              int first, int last) {
  const std::vector<int> folds = AssignFolds(data, options);
  std::vector<Split> splits;
  for (int fold = first; fold < last; ++fold) {
    Split split{.seed = SeedOfPart(options.seed, fold)};
    split.train.reserve(data.rows());
    for (Row row = 0; row < data.rows(); ++row) {
      (folds[row] == fold ? split.test : split.train).push_back(row);
    }
    if (split.train.empty()) {
      return absl::FailedPreconditionError(
          "all rows have the same metrics, so no fold leaves any to learn from");
    }
    if (!split.test.empty()) splits.push_back(std::move(split));
  }
  return splits;
}

}  // namespace faultgrid
