#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/bytes.h"
#include "engine/data/dataset.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

// For each of some rows, a probability per class.
class Probabilities {
 public:
  // All zero.
  Probabilities(size_t rows, int classes) : classes_(classes), values_(rows * classes_) {}

  size_t rows() const { return values_.size() / classes_; }
  std::span<double> operator[](size_t row) { return {&values_[row * classes_], classes_}; }
  std::span<const double> operator[](size_t row) const {
    return {&values_[row * classes_], classes_};
  }

  bool operator==(const Probabilities&) const = default;

 private:
  size_t classes_;
  std::vector<double> values_;
};

// A trained classifier. It owns all that it needs, so it may outlive its training data.
class Model {
 public:
  virtual ~Model() = default;

  // Finite probabilities that sum to 1, for each of `rows` in order. `columns` must match the
  // training columns in order, kind and categories. A row's answer does not depend on which other
  // rows are asked about.
  virtual absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                                std::span<const Row> rows) const = 0;

  // For each of `rows` and each column, how much its value raises the probability of kDefective,
  // from a model that can tell that without being asked again and again.
  virtual std::optional<Matrix> Contributions(std::span<const Column> /*columns*/,
                                              std::span<const Row> /*rows*/) const {
    return std::nullopt;
  }

  // Writes what its kind's `load` reads. See saved_model.h.
  virtual absl::Status Save(ByteWriter& out) const = 0;
};

// One fold of a cross-validation. Rows are distinct and rising.
struct Split {
  std::vector<Row> train;
  std::vector<Row> test;
  uint64_t seed = 0;
};

// A learning algorithm with its parameters set. It uses the calling thread alone.
class Learner {
 public:
  virtual ~Learner() = default;

  // Learns from `rows`, which must not be empty but may lack a class. The values and labels of
  // other rows have no influence on the model.
  virtual absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data,
                                                       std::span<const Row> rows,
                                                       uint64_t seed) const = 0;

  // For each split, what Train and then Predict give, bit for bit, however splits are grouped into
  // calls. A learner overrides this when its folds can share work.
  virtual absl::StatusOr<std::vector<Probabilities>> PredictSplits(
      const Dataset& data, std::span<const Split> splits) const;

  // After training on `rows`, a row counts as predicted defective if its probability is above this.
  virtual double Threshold(const Dataset& /*data*/, std::span<const Row> /*rows*/) const {
    return 0.5;
  }
};

}  // namespace faultgrid
