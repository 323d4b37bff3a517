#include "engine/selection/online_bpr.h"

#include <algorithm>

#include "engine/selection/bpr_steps.h"
#include "engine/selection/negatives.h"

namespace faultgrid {

OnlineBpr::OnlineBpr(const Embeddings& tests)
    : weights_(tests.rows() * tests.dimension()), rounded_(tests), stale_(tests.rows()) {
  for (uint32_t test = 0; test < tests.rows(); ++test) tests[test].Expand(Row(test));
}

void OnlineBpr::Learn(Embedding bug, uint32_t test, std::span<const uint32_t> known) {
  if (bug.values.size() != rounded_.dimension()) return;
  std::vector<float*> negatives;
  for (size_t i = 0; i < NegativeSampler::kPerLink; ++i) {
    const uint32_t other = random_.Below(rounded_.rows());
    if (std::ranges::binary_search(known, other)) continue;
    negatives.push_back(Row(other).data());
    stale_[other] = true;
  }
  stale_[test] = true;
  AlignedVector<float> weights(rounded_.dimension());
  bug.Expand(weights);
  TakeBprSteps(weights.data(), Row(test).data(), negatives, weights.size(), 100 * kBprRate);
}

std::vector<float> OnlineBpr::Cosines(Embedding bug) {
  for (uint32_t test = 0; test < stale_.size(); ++test) {
    if (stale_[test]) rounded_.SetDirection(test, Row(test));
  }
  stale_.assign(stale_.size(), false);
  return rounded_.Dots(bug);
}

}  // namespace faultgrid
