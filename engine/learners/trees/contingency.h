#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace faultgrid {

// Entropies are kept as totals in bits, not as means: n rows in classes of n1, n2... hold
// NLogN(n) - NLogN(n1) - NLogN(n2)... bits.
inline double NLogN(double n) { return n > 0 ? n * std::log2(n) : 0; }

// What the rows that lack a column's value count for when a split on it is scored.
enum class MissingRule {
  kIgnore,     // Nothing.
  kSpread,     // They are dealt to all branches in proportion, which blurs the split.
  kOwnBranch,  // They are a branch.
};

// The weight of each class in each branch of a split, and among the rows that lack the value.
class Contingency {
 public:
  // Empties the table.
  void Reset(size_t branches, size_t classes);

  size_t branches() const { return branches_; }
  std::span<double> branch(size_t i) { return {&cells_[i * classes_], classes_}; }
  std::span<double> missing() { return branch(branches_); }
  double BranchWeight(size_t i) const;

  // The bits that the split tells about the class.
  double Gain(MissingRule rule) const;
  // The bits that it takes to name each row's branch, with missing as one of them.
  double SplitInformation() const;

 private:
  size_t branches_ = 0;
  size_t classes_ = 0;
  std::vector<double> cells_;
};

}  // namespace faultgrid
