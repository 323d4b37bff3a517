#pragma once

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"

namespace faultgrid {

// Writes a line of a server's log to standard error, with the time. Any thread may call it.
inline void Log(absl::string_view message) {
  std::cerr << absl::StrCat(
      absl::FormatTime("%Y-%m-%dT%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone()), message, "\n");
}

}  // namespace faultgrid
