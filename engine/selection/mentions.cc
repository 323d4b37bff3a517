#include "engine/selection/mentions.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace faultgrid {
namespace {

constexpr size_t kShortestKey = 4;

bool IsInKey(char byte) {
  return absl::ascii_isalnum(byte) || byte == '-' || byte == '_' || byte == '.';
}

// Such as "TC-12", "login_test" or "LoginTests".
bool LooksLikeKey(absl::string_view key) {
  const auto has = [](absl::string_view text, bool (*is_kind)(unsigned char)) {
    return std::ranges::any_of(text, is_kind);
  };
  if (key.size() < kShortestKey || !has(key, absl::ascii_isalpha)) return false;
  return has(key, absl::ascii_isdigit) || absl::StrContains(key, '_') ||
         (has(key, absl::ascii_islower) && has(key.substr(1), absl::ascii_isupper));
}

}  // namespace

void MentionFinder::Add(const std::string& key) {
  if (LooksLikeKey(key)) keys_[absl::AsciiStrToLower(key)] = key;
}

std::vector<std::string> MentionFinder::Find(absl::string_view text) const {
  std::vector<std::string> found;
  const auto take = [&](absl::string_view word) {
    // Wiki markup puts dashes and underscores around words.
    const auto key = keys_.find(word.substr(0, word.find_last_not_of("-_.") + 1));
    if (key == keys_.end()) return false;
    if (std::ranges::count(found, key->second) == 0) found.push_back(key->second);
    return true;
  };
  const std::string lower = absl::AsciiStrToLower(text);
  for (auto end = lower.begin(); end != lower.end();) {
    const auto start = std::find_if(end, lower.end(), absl::ascii_isalnum);
    end = std::find_if_not(start, lower.end(), IsInKey);
    const absl::string_view word(std::to_address(start), end - start);
    if (take(word)) continue;
    // "LoginTests.java" names LoginTests, but "TC-1.2" does not name TC-1.
    size_t part = 0;
    for (size_t i = 0; i + 1 < word.size(); ++i) {
      if (word[i] != '.' || absl::ascii_isdigit(word[i + 1])) continue;
      take(word.substr(part, i - part));
      part = i + 1;
    }
    if (part > 0) take(word.substr(part));
  }
  return found;
}

}  // namespace faultgrid
