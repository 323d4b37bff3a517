#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "engine/data/dataset.h"

namespace faultgrid {

// A value's place among the distinct training values of its column, or its category.
using Rank = uint32_t;

// Training rows that agree in every column and in their label. The weight is their number, until a
// learner changes it or a missing value divides it between branches.
struct Sample {
  uint32_t pattern;
  uint32_t label;
  double weight;
};

// The samples that reach a node. No weight is zero.
struct NodeSamples {
  std::span<Sample> samples;
  double weight = 0;
  // True only if every weight is a whole number, which allows a faster search.
  bool whole = false;

  static NodeSamples Of(std::span<Sample> samples);
};

using ClassWeights = absl::InlinedVector<double, 8>;

// The training rows alone, as ranks, with repeats merged. Nothing in it depends on other rows.
class TrainingSet {
 public:
  struct Scale {
    // The value of each rank, rising.
    std::vector<double> levels;
    bool nominal = false;
    bool has_missing = false;

    Rank missing_rank() const { return levels.size(); }
  };

  // Gives each sample's rank in one column.
  struct ColumnRanks {
    const Rank* first;
    size_t stride;

    Rank operator()(const Sample& sample) const { return first[sample.pattern * stride]; }
  };

  TrainingSet(const Dataset& data, std::span<const Row> rows);

  size_t rows() const { return rows_; }
  size_t columns() const { return scales_.size(); }
  int classes() const { return classes_; }
  const Scale& scale(size_t column) const { return scales_[column]; }
  // In order of label.
  const std::vector<Sample>& samples() const { return samples_; }

  ColumnRanks ranks(size_t column) const { return {&ranks_[column], width_}; }

  // Halfway between two ranks' values, or the lower one if no double lies between them.
  double Midpoint(size_t column, Rank lower, Rank upper) const;

  ClassWeights WeighClasses(std::span<const Sample> samples) const;
  // The same, as parts of 1. There must be a sample.
  ClassWeights ClassShares(std::span<const Sample> samples) const;

 private:
  void AddColumn(const Dataset& data, size_t column, std::span<const Row> pattern_rows);

  size_t rows_;
  size_t width_;
  int classes_;
  std::vector<Scale> scales_;
  std::vector<Sample> samples_;
  // Pattern by pattern, so that all columns of a small node stay in the cache.
  std::vector<Rank> ranks_;
};

}  // namespace faultgrid
