#pragma once

#include <cstdint>

#include "engine/metafeatures/points.h"

namespace faultgrid {

// The measures of how well a linear support vector machine separates the classes.
struct LinearMeasures {
  Measured l1;
  Measured l2;
  Measured l3;
};

LinearMeasures MeasureLinearity(const Points& points, uint64_t seed);

}  // namespace faultgrid
