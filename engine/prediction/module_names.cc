#include "engine/prediction/module_names.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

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

using Beginnings = std::pair<std::string, std::string>;

// What is left of two names without the packages and the simple name that they end in alike.
Beginnings BeginningsOf(absl::string_view a, absl::string_view b) {
  const absl::string_view separators = SeparatorsOf(a);
  const auto starts_part = [&](absl::string_view name, size_t length) {
    return length == name.size() || absl::StrContains(separators, name[name.size() - length - 1]);
  };
  size_t alike = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  while (alike > 0 && !(starts_part(a, alike) && starts_part(b, alike))) --alike;
  return {std::string(a.substr(0, a.size() - alike)), std::string(b.substr(0, b.size() - alike))};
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

std::vector<std::string> Respell(std::span<const std::string> names,
                                 std::span<const std::string> known) {
  std::vector<std::string> respelled(names.begin(), names.end());
  if (known.empty()) return respelled;
  const auto has_backslash = [](const std::string& name) { return absl::StrContains(name, '\\'); };
  const char slash = std::ranges::any_of(known, has_backslash) ? '\\' : '/';
  for (std::string& name : respelled) {
    std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\'; }, slash);
  }

  const absl::flat_hash_set<absl::string_view> exact(known.begin(), known.end());
  absl::flat_hash_map<absl::string_view, absl::string_view> by_simple_name;
  for (const std::string& name : known) by_simple_name[SplitName(name).simple] = name;
  std::map<Beginnings, size_t> votes = {{{}, 0}};
  for (const std::string& name : respelled) {
    const auto namesake = by_simple_name.find(SplitName(name).simple);
    if (namesake == by_simple_name.end()) continue;
    ++votes[exact.contains(name) ? Beginnings() : BeginningsOf(name, namesake->second)];
  }
  const auto [from, to] =
      std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  for (std::string& name : respelled) {
    if (name.starts_with(from) && !exact.contains(name)) name.replace(0, from.size(), to);
  }
  return respelled;
}

bool AreTelling(std::span<const std::string> names) {
  const auto without_digits = [](std::string name) {
    std::erase_if(name, absl::ascii_isdigit);
    return name;
  };
  return std::ranges::adjacent_find(names, std::not_equal_to(), without_digits) != names.end();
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
