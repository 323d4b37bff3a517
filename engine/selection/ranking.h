#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "absl/strings/string_view.h"

// From a score for each test to a list.

namespace faultgrid {

// The score of a test that is not a candidate.
inline constexpr float kExcluded = -std::numeric_limits<float>::infinity();
// More than any two scores differ by, so that adding it puts a test ahead of all without it.
inline constexpr float kPromotion = 2;

// The paper's five lists.
enum class ListKind { kAll, kNew, kKnownFirst, kRandom, kPopular };
inline constexpr std::array<absl::string_view, 5> kListNames = {"all", "new", "known-first",
                                                                "random", "popular"};

// Turns scores from -1 to 1 into those of a list. `known` has each of the bug's linked tests once,
// and `links_of_test` counts each test's links. Under kRandom all tests tie.
void ApplyList(ListKind kind, std::span<const uint32_t> known,
               std::span<const uint32_t> links_of_test, std::span<float> scores);

// The positions of up to `count` highest scores, best first. Ties go to the earlier one.
std::vector<uint32_t> Best(std::span<const float> scores, size_t count);

struct MergedTest {
  struct Place {
    uint32_t list;
    // From 0.
    uint32_t place;
  };

  uint32_t test;
  // What it adds to those before it.
  double gain;
  // In the lists that hold it, the highest first.
  std::vector<Place> places;
};

// One list of up to `count` tests for several bugs. Each step takes the test that adds the most: a
// list values its r-th test at 1 / r, and once that is taken, all its others at 1 - 1 / 2r of what
// they were. So a test that serves many bugs comes early, and no bug waits long for its best test.
std::vector<MergedTest> MergeLists(std::span<const std::vector<uint32_t>> lists, size_t count);

}  // namespace faultgrid
