#pragma once

#include <ostream>

#include "faultgrid/v1/job.pb.h"

namespace faultgrid {

// Writes a grid's whole answer as the JSON document that docs/grid.md describes.
void WriteGridJson(const v1::JobAnswer& answer, std::ostream& out);

}  // namespace faultgrid
