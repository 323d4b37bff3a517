#include "engine/prediction/module_names.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace faultgrid {
namespace {

constexpr size_t kMostTraits = 32;

absl::string_view SeparatorsOf(absl::string_view name) { return IsPath(name) ? "/\\" : ".:"; }

// Bytes beyond ASCII count as lower-case letters.
bool IsLower(char letter) { return absl::ascii_islower(letter) || !absl::ascii_isascii(letter); }

// `parseHTTPHeader_v2` has parse, http, header and v.
size_t WordLength(absl::string_view text) {
  const size_t capitals = std::ranges::find_if_not(text, absl::ascii_isupper) - text.begin();
  const size_t letters =
      std::find_if_not(text.begin() + capitals, text.end(), IsLower) - text.begin();
  return capitals > 1 && letters > capitals ? capitals - 1 : letters;
}

}  // namespace

// `main.go` is a file, and `app.Main` a class.
bool IsPath(absl::string_view name) {
  if (name.find_first_of("/\\") != absl::string_view::npos) return true;
  const size_t dot = name.find('.');
  return dot != absl::string_view::npos && dot + 1 < name.size() &&
         std::ranges::all_of(name.substr(dot + 1), absl::ascii_islower);
}

NameParts SplitName(absl::string_view name) {
  const size_t start = name.find_last_of(SeparatorsOf(name)) + 1;
  return {name.substr(0, start), name.substr(start)};
}

std::vector<std::string> TraitsOfName(absl::string_view name) {
  auto [package, simple] = SplitName(name);
  const absl::string_view separators = SeparatorsOf(name);
  std::vector<std::string> traits;
  for (size_t end = 0; end < package.size() && traits.size() < kMostTraits;) {
    end = std::min(package.size(),
                   package.find_first_not_of(separators, package.find_first_of(separators, end)));
    traits.emplace_back(package.substr(0, end));
  }
  while (!simple.empty() && traits.size() < kMostTraits) {
    const size_t length = WordLength(simple);
    std::string word = absl::AsciiStrToLower(simple.substr(0, length));
    if (length > 0 && std::ranges::count(traits, word) == 0) traits.push_back(std::move(word));
    simple.remove_prefix(std::max<size_t>(length, 1));
  }
  return traits;
}

}  // namespace faultgrid
