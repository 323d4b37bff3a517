#pragma once

#include <optional>

#include "absl/strings/string_view.h"

namespace faultgrid {

enum class DecimalMark : char { kPoint = '.', kComma = ',' };

// A finite number as people write it: -1.5e3, +2, 12.5% (which is 0.125), and with thousands set
// apart by spaces, apostrophes or the mark that is not `mark`. NaN for anything else.
double ParseNumber(absl::string_view text, DecimalMark mark);

// The number with a decimal point, or else with a decimal comma.
std::optional<double> ParseNumberWithEitherMark(absl::string_view text);

}  // namespace faultgrid
