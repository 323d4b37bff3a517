#pragma once

#include "engine/metafeatures/points.h"

namespace faultgrid {

// The measures of how the classes' ranges overlap on each attribute.
struct OverlapMeasures {
  Measured f2;
  Measured f3;
  Measured f4;
};

OverlapMeasures MeasureOverlap(const Points& points);

}  // namespace faultgrid
