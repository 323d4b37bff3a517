#pragma once

#include "absl/strings/string_view.h"

// The files of examples/shop/, a C program with three faults.

namespace faultgrid {

absl::string_view ShopBuildFile();
absl::string_view ShopProgram();
absl::string_view ShopTests();

}  // namespace faultgrid
