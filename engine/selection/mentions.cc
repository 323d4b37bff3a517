#include "engine/selection/mentions.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace faultgrid {
namespace {

constexpr size_t kShortestKey = 4;

bool IsInKey(char byte) { return absl::ascii_isalnum(byte) || byte == '-' || byte == '_'; }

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
  const std::string lower = absl::AsciiStrToLower(text);
  for (auto end = lower.begin(); end != lower.end();) {
    // Wiki markup puts dashes and underscores around words.
    const auto start = std::find_if(end, lower.end(), absl::ascii_isalnum);
    end = std::find_if_not(start, lower.end(), IsInKey);
    absl::string_view word(std::to_address(start), end - start);
    while (absl::ConsumeSuffix(&word, "-") || absl::ConsumeSuffix(&word, "_")) {
    }
    const auto key = keys_.find(word);
    if (key != keys_.end() && std::ranges::find(found, key->second) == found.end()) {
      found.push_back(key->second);
    }
  }
  return found;
}

}  // namespace faultgrid
