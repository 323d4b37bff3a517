#pragma once

#include "engine/metafeatures/points.h"

namespace faultgrid {

// The measures that are made of means, covariances and higher moments.
struct MomentMeasures {
  Measured skewness;
  Measured kurtosis;
  Measured multiple_correlation;
  Measured sd_ratio;
  Measured f1;
  Measured f1v;
};

MomentMeasures MeasureMoments(const Points& points);

}  // namespace faultgrid
