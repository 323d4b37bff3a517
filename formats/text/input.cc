#include "formats/text/input.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "formats/text/utf8.h"

namespace faultgrid {

absl::Status InputError(absl::string_view file_name, size_t line, absl::string_view problem,
                        absl::string_view remedy) {
  return absl::InvalidArgumentError(
      absl::StrCat(Printable(file_name), ":", line, ": ", problem, "; ", remedy));
}

absl::Status TooWideError(absl::string_view file_name, size_t line) {
  return InputError(file_name, line, "the table has more columns than the limit of 10,000",
                    "remove some columns");
}

std::string Quoted(absl::string_view text) {
  constexpr size_t kLongest = 60;
  if (text.size() <= kLongest) return absl::StrCat("'", Printable(text), "'");
  size_t size = kLongest;
  while (size > kLongest - 3 && (text[size] & 0xC0) == 0x80) --size;  // Between two characters.
  return absl::StrCat("'", Printable(text.substr(0, size)), "...'");
}

std::string QuotedList(const std::vector<std::string>& texts) {
  constexpr size_t kMost = 8;
  std::string list;
  for (size_t i = 0; i < std::min(texts.size(), kMost); ++i) {
    absl::StrAppend(&list, i > 0 ? ", " : "", Quoted(texts[i]));
  }
  if (texts.size() > kMost) absl::StrAppend(&list, " and ", texts.size() - kMost, " more");
  return list;
}

absl::StatusOr<absl::string_view> TextOf(absl::string_view bytes, absl::string_view file_name) {
  if (bytes.size() > kMaxFileBytes) {
    return InputError(file_name, 1, "the file is larger than the limit of 1 GiB",
                      "use a part of it");
  }
  if (absl::StartsWith(bytes, "\xFF\xFE") || absl::StartsWith(bytes, "\xFE\xFF")) {
    return InputError(file_name, 1, "the file is in UTF-16",
                      "save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`");
  }
  if (const size_t null = bytes.find('\0'); null != absl::string_view::npos) {
    return InputError(file_name, 1 + std::count(bytes.begin(), bytes.begin() + null, '\n'),
                      "the file holds a null byte, as a workbook, an archive or UTF-16 text does",
                      "save it as plain UTF-8 text, such as CSV");
  }
  return absl::StripPrefix(bytes, "\xEF\xBB\xBF");
}

absl::string_view TakeLine(absl::string_view& text) {
  const auto end =
      std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
  const absl::string_view line = text.substr(0, end - text.begin());
  text.remove_prefix(line.size());
  absl::ConsumePrefix(&text, "\r");
  absl::ConsumePrefix(&text, "\n");
  return line;
}

}  // namespace faultgrid
