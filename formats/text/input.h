#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// What all readers of text files share.

namespace faultgrid {

inline constexpr size_t kMaxFileBytes = size_t{1} << 30;
inline constexpr size_t kMaxColumns = 10'000;

// InvalidArgument: "<file_name>:<line>: <problem>; <remedy>".
absl::Status InputError(absl::string_view file_name, size_t line, absl::string_view problem,
                        absl::string_view remedy);
// For a line of more than kMaxColumns.
absl::Status TooWideError(absl::string_view file_name, size_t line);

// A name or a value for a message: in quotes, printable, and cut short if it is long.
std::string Quoted(absl::string_view text);
// The first few of `texts`, each Quoted.
std::string QuotedList(const std::vector<std::string>& texts);

// `bytes` without a byte order mark. Refuses what is too large, UTF-16, or no text at all.
absl::StatusOr<absl::string_view> TextOf(absl::string_view bytes, absl::string_view file_name);

// Removes the first line from `text`, and returns it without its LF, CRLF or CR.
absl::string_view TakeLine(absl::string_view& text);

}  // namespace faultgrid
