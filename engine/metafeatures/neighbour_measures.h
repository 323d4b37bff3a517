#pragma once

#include <cstdint>

#include "engine/metafeatures/points.h"

namespace faultgrid {

// The measures that are made of distances between rows.
struct NeighbourMeasures {
  Measured n1;
  Measured n2;
  Measured n3;
  Measured n4;
  Measured t1;
};

NeighbourMeasures MeasureNeighbourhoods(const Points& points, uint64_t seed);

}  // namespace faultgrid
