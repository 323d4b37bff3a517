#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "engine/learners/trees/training_set.h"

namespace faultgrid {

// The value of kClasses for code that learns the number of classes only when it runs.
inline constexpr size_t kAnyClasses = 0;

// The ranks that a node's samples have in one column, rising, with running totals of class weights.
// Each rank is a step. `Count` is an integer type if the weights are whole.
template <typename Count, size_t kClasses>
class Histogram {
 public:
  explicit Histogram(const TrainingSet& set) : set_(set), classes_(set.classes()) {
    size_t most = 0;
    for (size_t j = 0; j < set.columns(); ++j)
      most = std::max(most, set.scale(j).levels.size() + 1);
    bins_.resize(most * classes());
    occupied_.resize(most / 64 + 1);
    ranks_.resize(most + 1);
    totals_.resize((most + 1) * classes());
  }

  void Fill(std::span<const Sample> samples, uint32_t column) {
    const Rank missing_rank = set_.scale(column).missing_rank();
    const size_t ranks = missing_rank + 1;
    size_t steps = 0;
    if (ranks <= samples.size()) {
      steps = FillDense(samples, column, ranks);
    } else if (ranks <= 512 * samples.size()) {
      steps = FillWithBitmap(samples, column, ranks);
    } else {
      steps = FillAndSort(samples, column);
    }
    auto running = PerClass<Count>();
    for (size_t step = 0; step < steps; ++step) {
      Count* bin = &bins_[ranks_[step] * classes()];
      for (size_t label = 0; label < classes(); ++label) running[label] += bin[label];
      std::fill_n(bin, classes(), 0);
      std::copy_n(running.begin(), classes(), &totals_[(step + 1) * classes()]);
    }
    has_missing_ = ranks_[steps - 1] == missing_rank;
    steps_ = steps - has_missing_;
  }

  size_t classes() const { return kClasses == kAnyClasses ? classes_ : kClasses; }
  // A zero for each class, which can live in registers if their number is fixed.
  template <typename T>
  auto PerClass() const {
    if constexpr (kClasses == kAnyClasses) {
      return absl::InlinedVector<T, 8>(classes_);
    } else {
      return std::array<T, kClasses>{};
    }
  }

  // Of known values. If some are missing, they make one more step after these.
  size_t steps() const { return steps_; }
  bool has_missing() const { return has_missing_; }
  Rank rank(size_t step) const { return ranks_[step]; }

  // The weight of each class, or of all, in the steps before `step`.
  const Count* ClassesBefore(size_t step) const { return &totals_[step * classes()]; }
  Count WeightBefore(size_t step) const {
    Count weight = 0;
    for (size_t label = 0; label < classes(); ++label) weight += ClassesBefore(step)[label];
    return weight;
  }

 private:
  // Adds each sample to its bin, and reports its rank.
  template <typename Report>
  void AddToBins(std::span<const Sample> samples, uint32_t column, Report report) {
    const TrainingSet::ColumnRanks rank_of = set_.ranks(column);
    for (const Sample& sample : samples) {
      const size_t rank = rank_of(sample);
      bins_[rank * classes() + sample.label] += static_cast<Count>(sample.weight);
      report(rank);
    }
  }

  // Three ways to fill the bins and list the occupied ones in `ranks_`, for ever fewer samples
  // among the ranks. Each returns how many it listed.

  size_t FillDense(std::span<const Sample> samples, uint32_t column, size_t ranks) {
    AddToBins(samples, column, [](size_t) {});
    size_t steps = 0;
    for (size_t rank = 0; rank < ranks; ++rank) {
      Count weight = 0;
      for (size_t label = 0; label < classes(); ++label) weight += bins_[rank * classes() + label];
      ranks_[steps] = rank;
      steps += weight > 0;
    }
    return steps;
  }

  size_t FillWithBitmap(std::span<const Sample> samples, uint32_t column, size_t ranks) {
    AddToBins(samples, column,
              [&](size_t rank) { occupied_[rank / 64] |= uint64_t{1} << (rank % 64); });
    size_t steps = 0;
    for (size_t word = 0; word * 64 < ranks; ++word) {
      for (uint64_t bits = std::exchange(occupied_[word], 0); bits != 0; bits &= bits - 1) {
        ranks_[steps++] = word * 64 + std::countr_zero(bits);
      }
    }
    return steps;
  }

  size_t FillAndSort(std::span<const Sample> samples, uint32_t column) {
    Rank* end = ranks_.data();
    AddToBins(samples, column, [&](size_t rank) { *end++ = rank; });
    std::sort(ranks_.data(), end);
    return std::unique(ranks_.data(), end) - ranks_.data();
  }

  const TrainingSet& set_;
  size_t classes_;
  // Per rank and class, and a bit per rank. All zero between calls.
  std::vector<Count> bins_;
  std::vector<uint64_t> occupied_;

  size_t steps_ = 0;
  bool has_missing_ = false;
  std::vector<Rank> ranks_;
  std::vector<Count> totals_;
};

}  // namespace faultgrid
