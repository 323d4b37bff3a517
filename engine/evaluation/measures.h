#pragma once

#include <span>

namespace faultgrid {

// Each takes a risk (the probability of kDefective) and a label per row, and is NaN unless both
// classes occur.

// The chance that a defective row has a higher risk than a clean one; ties count half.
double Auc(std::span<const double> risks, std::span<const int> labels);

// 1 minus the scaled distance from the ideal of full recall without false alarms. A row counts as
// predicted defective if its risk is above `threshold`.
double Balance(std::span<const double> risks, std::span<const int> labels, double threshold = 0.5);

}  // namespace faultgrid
