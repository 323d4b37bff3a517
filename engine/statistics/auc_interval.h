#pragma once

#include <span>

namespace faultgrid {

// A value with its 95% confidence interval.
struct Estimate {
  double value;
  double low;
  double high;
};

// These take finite scores and a label per row, and find their intervals by DeLong's method. The
// value is NaN unless both classes occur, and the interval unless each has two rows.

Estimate EstimateAuc(std::span<const double> scores, std::span<const int> labels);

// The AUC of `scores` less that of `rival`. Both rank the same rows, so their luck largely cancels.
Estimate EstimateAucLead(std::span<const double> scores, std::span<const double> rival,
                         std::span<const int> labels);

}  // namespace faultgrid
