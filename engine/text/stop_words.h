#pragma once

#include "absl/strings/string_view.h"

namespace faultgrid {

// Whether a word in lower case is one of about 300 that say little in English.
bool IsStopWord(absl::string_view word);

}  // namespace faultgrid
