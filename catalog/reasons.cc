#include "catalog/reasons.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/wording.h"

namespace faultgrid {
namespace {

// Cosines below these are not worth a mention.
constexpr float kSimilarWords = 0.1;
constexpr float kCloseMeaning = 0.4;
constexpr size_t kMostReasons = 2;

}  // namespace

std::string TestReasons::For(uint32_t test) const {
  const auto signal = [&](size_t which) { return evidence_.signals[which][test]; };
  std::vector<std::string> reasons;
  for (const auto [bug, similarity] : evidence_.similar_bugs) {
    if (similarity < kSimilarWords) break;
    if (bug == query_.bug || !std::ranges::binary_search(signals_.links().TestsOf(bug), test))
      continue;
    reasons.push_back("failed for similar bug " + signals_.corpus().bugs[bug].key);
    break;
  }
  if (const std::vector<std::string> words = matches_.Find(test); !words.empty()) {
    reasons.push_back("matches: " + absl::StrJoin(words, ", "));
  }
  if (signal(Signal::kMeaning) >= kCloseMeaning) reasons.emplace_back("close in meaning");
  if (signal(Signal::kSameComponent) > 0) {
    reasons.emplace_back("same component");
  } else if (signal(Signal::kComponentHistory) >= 0.5) {
    reasons.emplace_back("its component often fails for such bugs");
  }
  if (const uint32_t links = signals_.links().links_of_test()[test]; links > 0 && reasons.empty()) {
    reasons.push_back(absl::StrCat("failed ", Counted(links, "time"), " before"));
  }
  if (reasons.empty()) {
    return signal(Signal::kLikeBestMatches) >= 0.5 ? "resembles the best matches"
                                                   : "no clear match";
  }
  reasons.resize(std::min(reasons.size(), kMostReasons));
  return absl::StrJoin(reasons, "; ");
}

}  // namespace faultgrid
