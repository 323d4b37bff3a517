#pragma once

#include "faultgrid/v1/grid.pb.h"

namespace faultgrid {

// From the scores in the answer's meta-base, fills in the ranks of each table that has all its
// cells, and the comparisons.
void RankAndCompare(v1::GridAnswer& answer);

}  // namespace faultgrid
