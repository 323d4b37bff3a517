#pragma once

#include <cstddef>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "engine/localization/test_run.h"

// What the readers of coverage share.

namespace faultgrid {

// The remedy for a file that is cut off or damaged.
inline constexpr char kRecordAgain[] = "record the run again, or copy the file again in full";

// An InputError past the limits of a TestRun.
absl::Status CheckRunSize(size_t tests, size_t locations, absl::string_view file_name, size_t line);

// The line of `text`, from 1, that holds the byte at `offset`.
size_t LineAt(absl::string_view text, size_t offset);

// Finds what it can in a name such as `pkg$Class#method(int):12`, `pkg.Class#12`,
// `file.c#function:12`, `file.c:function:12` or `file.c:12`. A Java class is taken to be in the
// file `pkg/Class.java`.
CodeLocation ParseLocation(absl::string_view name);

}  // namespace faultgrid
