#pragma once

#include <span>

namespace faultgrid {

// What a team gains by reviewing modules from the highest score down. Modules that tie are reviewed
// all at once, so their order in the table earns nothing. Each measure is NaN without a defect.
struct EffortMeasures {
  // The share of all defects that lie in the first kReviewBudget of the lines. The module at which
  // the budget ends counts by the part of it that was read.
  double defects_found;
  // Where the area under the curve of defects found against lines read lies between that of the
  // worst order (0) and that of the best (1). NaN if all orders are as good.
  double popt;
  // The clean modules before the first defective one; among ties, the number to expect.
  double false_alarms;
};

// Takes for each module a finite score, its size, and its defects: a count, or else 0 or 1.
EffortMeasures MeasureEffort(std::span<const double> scores, std::span<const double> sizes,
                             std::span<const double> defects);

}  // namespace faultgrid
