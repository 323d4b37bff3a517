#include "formats/coverage/reading.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

constexpr size_t kNone = absl::string_view::npos;

// Removes a number from the end of `text`, with the colon or hash before it. 0 if there is none.
uint32_t TakeLastNumber(absl::string_view& text) {
  size_t start = text.size();
  while (start > 0 && absl::ascii_isdigit(text[start - 1])) --start;
  uint32_t number = 0;
  if (start < 2 || (text[start - 1] != ':' && text[start - 1] != '#') ||
      !absl::SimpleAtoi(text.substr(start), &number)) {
    return 0;
  }
  text = text.substr(0, start - 1);
  return number;
}

// `pkg$Class$Inner`, or `pkg.Class$Inner` in older files. Empty for anything else, such as a path.
std::string JavaFile(absl::string_view type) {
  const size_t last_dot = type.rfind('.');
  size_t start = last_dot == kNone ? 0 : last_dot + 1;
  if (start == type.size() || type.find('/') != kNone) return "";
  // A package and a file's extension start with a small letter.
  if (!absl::ascii_isupper(type[start])) {
    start = type.find('$', start);
    if (start++ == kNone) return "";
  }
  std::string folder(type.substr(0, start == 1 ? 0 : start));
  std::ranges::replace_if(folder, [](char c) { return c == '.' || c == '$'; }, '/');
  const absl::string_view name = type.substr(start);
  return absl::StrCat(folder, name.substr(0, name.find('$', 1)), ".java");
}

}  // namespace

absl::Status CheckRunSize(size_t tests, size_t locations, absl::string_view file_name,
                          size_t line) {
  if (tests <= kMaxRunTests && locations <= kMaxRunLocations && tests * locations <= kMaxRunCells) {
    return absl::OkStatus();
  }
  return InputError(file_name, line,
                    "the run passes the limit of 1 million tests, 5 million locations or 34 "
                    "billion pairs of them",
                    "record only the part of the program that the failing tests reach");
}

size_t LineAt(absl::string_view text, size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

CodeLocation ParseLocation(absl::string_view name) {
  CodeLocation location{.name = std::string(name)};
  location.line = TakeLastNumber(name);
  size_t end = name.find('#');
  if (end == kNone && location.line == 0) return location;
  // The colon after a drive's letter does not end a path.
  if (end == kNone) end = name.find(':', 2);
  const absl::string_view holder = name.substr(0, end);
  location.file = JavaFile(holder);
  if (end != kNone) location.function = std::string(name.substr(end + 1));
  if (location.file.empty()) {
    location.file = std::string(holder);
  } else if (end != kNone) {
    // A method is known by its class too, as one file can hold several.
    const size_t package = location.file.rfind('/') + 1;
    const absl::string_view type = absl::StripPrefix(holder.substr(package), "$");
    location.function = absl::StrCat(type, ".", location.function);
  }
  return location;
}

}  // namespace faultgrid
