#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/selection/corpus.h"

namespace faultgrid {

// Links, by bug and by test.
class LinkIndex {
 public:
  explicit LinkIndex(size_t tests, std::span<const TestLink> links = {}) : links_of_test_(tests) {
    for (const TestLink& link : links) Add(link);
  }

  // Returns whether the pair is new.
  bool Add(const TestLink& link) {
    ++links_of_test_[link.test];
    std::vector<uint32_t>& tests = tests_of_bug_[link.bug];
    if (tests.empty()) bugs_.push_back(link.bug);
    const auto place = std::ranges::lower_bound(tests, link.test);
    if (place != tests.end() && *place == link.test) return false;
    tests.insert(place, link.test);
    return true;
  }

  // Sorted, each once.
  std::span<const uint32_t> TestsOf(uint32_t bug) const {
    const auto tests = tests_of_bug_.find(bug);
    return tests == tests_of_bug_.end() ? std::span<const uint32_t>() : tests->second;
  }
  // The linked bugs, in the order of their first links.
  std::span<const uint32_t> bugs() const { return bugs_; }
  // Repeats count.
  std::span<const uint32_t> links_of_test() const { return links_of_test_; }

 private:
  absl::flat_hash_map<uint32_t, std::vector<uint32_t>> tests_of_bug_;
  std::vector<uint32_t> bugs_;
  std::vector<uint32_t> links_of_test_;
};

}  // namespace faultgrid
