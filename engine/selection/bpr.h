#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "engine/numeric/aligned_vector.h"
#include "engine/selection/corpus.h"
#include "engine/selection/negatives.h"

namespace faultgrid {

enum class BprStart { kEmbedding, kMean, kRandom };
inline constexpr std::array<absl::string_view, 3> kBprStartNames = {"embedding", "mean", "random"};
// The paper's application trains for the last of these.
inline constexpr std::array kBprEpochs = {10, 20, 40, 80, 100};

// The paper's recommender: Bayesian personalized ranking with bugs as users and tests as items. A
// vector of weights for each starts from the embeddings, and is trained on the links.
class Bpr {
 public:
  using Weights = AlignedVector<float>;

  // Where a new bug's weights come from.
  struct NewBug {
    Weights weights;
    // The bug that they were copied from, if any.
    std::optional<uint32_t> copied;
  };

  // The corpus must outlive this, and may gain bugs. Some of its tests must have vectors.
  Bpr(const Corpus& corpus, BprStart start, uint64_t seed);

  // Calls `after_epoch` with the number of epochs done, so one run serves every count.
  void Train(std::span<const TestLink> links, int epochs, absl::FunctionRef<void(int)> after_epoch);

  // The instant update: sets each of `positives` against all of `negatives`, or without any,
  // against drawn ones. The two have no test in common. The bug starts where Place puts it.
  void Update(uint32_t bug, std::span<const uint32_t> positives,
              std::span<const uint32_t> negatives);

  // A bug's own weights, if it has any. Else those of the nearest bug that has, if its embedding's
  // cosine is above 0.5. Else the mean of those with the report's team and component, or failing
  // that its component, or its team. Else the report's own embedding.
  NewBug Place(const BugQuery& query) const;

  // The cosine of each test's weights with these.
  std::vector<float> Scores(const Weights& bug) const;

  // A bug that was never trained or set has its start.
  Weights BugWeights(uint32_t bug) const;
  bool HasOwnWeights(uint32_t bug) const { return bugs_.contains(bug); }
  void SetBugWeights(uint32_t bug, Weights weights) { bugs_[bug] = std::move(weights); }
  std::span<float> TestWeights(uint32_t test) { return {&tests_[test * length_], length_}; }
  size_t length() const { return length_; }

 private:
  Weights Start(Embedding own, const Weights& mean, uint64_t part) const;
  float* OwnWeights(uint32_t bug);
  void Step(float* bug, uint32_t positive, std::span<const uint32_t> negatives);

  const Corpus& corpus_;
  const BprStart start_;
  const uint64_t seed_;
  const size_t length_;
  const NegativeSampler sampler_;
  Weights mean_bug_;
  // Most bugs have no link, so only those that have left their start are kept.
  absl::flat_hash_map<uint32_t, Weights> bugs_;
  Weights tests_;
  std::vector<float*> negatives_;
};

}  // namespace faultgrid
