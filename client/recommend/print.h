#pragma once

#include "absl/status/status.h"
#include "faultgrid/v1/recommend.pb.h"
#include "formats/output/sheet.h"

namespace faultgrid {

// Prints the answer to standard output, and its notes to standard error.
absl::Status PrintRecommend(const v1::RecommendAnswer& answer, SheetFormat format);

}  // namespace faultgrid
