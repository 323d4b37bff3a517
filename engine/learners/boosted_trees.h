#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "engine/learners/learner.h"

// XGBoost's model as plain data. The library trusts what it loads, and a saved model may hold any
// bytes, so it is saved in this form and applied here, with the library's arithmetic.

namespace faultgrid {

// Rows as XGBoost sees them: missing values are left out, and each category is a feature.
struct SparseRows {
  SparseRows(std::span<const Column> columns, std::span<const Row> rows);

  // The number of features.
  uint32_t width = 0;
  // Per row and once more, a place in `features` and `values`.
  std::vector<uint64_t> starts = {0};
  std::vector<uint32_t> features;
  std::vector<float> values;
};

struct BoostedNode {
  // A leaf's score, or the threshold that a test's value must stay below.
  float value = 0;
  uint32_t feature = 0;
  // The nodes that follow a test, which come after it. In a leaf all are 0.
  uint32_t below = 0;
  uint32_t not_below = 0;
  uint32_t missing = 0;

  static auto Fields(auto& self) {
    return std::tie(self.value, self.feature, self.below, self.not_below, self.missing);
  }
};

// The root is first. With more than two classes, a model's trees score the classes in turn.
using BoostedTree = std::vector<BoostedNode>;

// The probability that boosting starts from.
inline constexpr float kBaseScore = 0.5;

// `margins` has the summed scores of each row: one per class, or only the second's of two.
Probabilities ProbabilitiesOfMargins(std::span<const float> margins, int classes);

// Reads a std::vector<BoostedTree>.
absl::StatusOr<std::unique_ptr<Model>> LoadBoostedTrees(ByteReader& in,
                                                        std::span<const Column> columns,
                                                        int classes);

}  // namespace faultgrid
