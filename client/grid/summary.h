#pragma once

#include <ostream>

#include "faultgrid/v1/grid.pb.h"

namespace faultgrid {

// Writes for a person how the learners compare, and which differences are real.
void WriteSummary(const v1::GridAnswer& answer, std::ostream& out);

}  // namespace faultgrid
