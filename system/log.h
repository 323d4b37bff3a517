#pragma once

#include <algorithm>
#include <iostream>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/time/clock.h"

namespace faultgrid {

// Writes a line of a server's log to standard error, with the time. Control characters become '?',
// so that users' text forges no line. Any thread may call it.
inline void Log(absl::string_view message) {
  std::string line(message);
  std::ranges::replace_if(line, absl::ascii_iscntrl, '?');
  std::cerr << absl::StrCat(
      absl::FormatTime("%Y-%m-%dT%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone()), line, "\n");
}

}  // namespace faultgrid
