#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// What all readers of text files share.

namespace faultgrid {

inline constexpr size_t kMaxFileBytes = size_t{1} << 30;

// InvalidArgument: "<file_name>:<line>: <problem>; <remedy>".
absl::Status InputError(absl::string_view file_name, size_t line, absl::string_view problem,
                        absl::string_view remedy);
// For a file of more than kMaxFileBytes.
absl::Status TooLargeError(absl::string_view file_name);

// A name or a value for a message: in quotes, printable, and cut short if it is long.
std::string Quoted(absl::string_view text);
// The first few of `texts`, each Quoted.
std::string QuotedList(const std::vector<std::string>& texts);
// "1 row", "2 rows".
std::string Counted(size_t count, absl::string_view noun);

// `bytes` without a byte order mark. Refuses what is too large, UTF-16, or no text at all.
absl::StatusOr<absl::string_view> TextOf(absl::string_view bytes, absl::string_view file_name);

inline bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

// Removes the LF, CRLF or CR at the start of `text`, if there is one.
inline bool ConsumeLineEnd(absl::string_view& text) {
  if (text.empty() || !IsLineEnd(text[0])) return false;
  text.remove_prefix(text.size() > 1 && text[0] == '\r' && text[1] == '\n' ? 2 : 1);
  return true;
}

}  // namespace faultgrid
