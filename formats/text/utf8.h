#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace faultgrid {

// `bytes` with each byte that is not part of a UTF-8 character spelled \xNN.
std::string ValidUtf8(absl::string_view bytes);

// Like ValidUtf8, and with control characters made visible too, for a terminal.
std::string Printable(absl::string_view bytes);

// The terminal columns that a Printable text fills.
size_t DisplayWidth(absl::string_view text);

}  // namespace faultgrid
