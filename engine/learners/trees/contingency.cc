#include "engine/learners/trees/contingency.h"

#include <numeric>

#include "engine/learners/trees/training_set.h"

namespace faultgrid {
namespace {

double Entropy(std::span<const double> weights) {
  double bits = NLogN(std::accumulate(weights.begin(), weights.end(), 0.0));
  for (const double weight : weights) bits -= NLogN(weight);
  return bits;
}

}  // namespace

void Contingency::Reset(size_t branches, size_t classes) {
  branches_ = branches;
  classes_ = classes;
  cells_.assign((branches + 1) * classes, 0);
}

double Contingency::BranchWeight(size_t i) const {
  const double* cells = &cells_[i * classes_];
  return std::accumulate(cells, cells + classes_, 0.0);
}

double Contingency::Gain(MissingRule rule) const {
  const double* missing = &cells_[branches_ * classes_];
  const double known = std::accumulate(cells_.data(), missing, 0.0);
  ClassWeights totals(classes_);
  ClassWeights weights(classes_);
  double remaining = 0;
  for (size_t i = 0; i < branches_ + (rule == MissingRule::kOwnBranch); ++i) {
    const double share = rule == MissingRule::kSpread ? BranchWeight(i) / known : 0;
    for (size_t label = 0; label < classes_; ++label) {
      weights[label] = cells_[i * classes_ + label] + share * missing[label];
      totals[label] += weights[label];
    }
    remaining += Entropy(weights);
  }
  return Entropy(totals) - remaining;
}

double Contingency::SplitInformation() const {
  double bits = NLogN(std::accumulate(cells_.begin(), cells_.end(), 0.0));
  for (size_t i = 0; i <= branches_; ++i) bits -= NLogN(BranchWeight(i));
  return bits;
}

}  // namespace faultgrid
