#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

namespace faultgrid {

// What a test runner's text says about one failure.
struct Symptom {
  std::string message;
  // The locations on its stack trace that the test runs, the innermost first.
  std::vector<uint32_t> frames;
  // Numbers for its traits, rising: the form of its message, how the values that it compares
  // differ, and its frames. Equal traits have equal numbers within a spectrum.
  std::vector<uint32_t> marks;
};

// The first line of a runner's text, up to any stack trace.
absl::string_view MessageOf(absl::string_view text);

// For each failure.
std::vector<Symptom> ReadSymptoms(const Spectrum& spectrum);

// For each fault, the others that share a message, a frame or a failure with it, rising.
std::vector<std::vector<uint32_t>> RelatedFaults(const std::vector<Symptom>& symptoms,
                                                 const std::vector<FailureGroup>& faults);

// The sum of `weight` over the items that two rising lists share.
template <typename Item, typename Weight>
double SharedWeight(const std::vector<Item>& one, const std::vector<Item>& other, Weight weight) {
  double sum = 0;
  for (size_t i = 0, j = 0; i < one.size() && j < other.size();) {
    if (one[i] == other[j]) sum += weight(one[i]);
    ++(one[i] < other[j] ? i : j);
  }
  return sum;
}

template <typename Item>
double SharedCount(const std::vector<Item>& one, const std::vector<Item>& other) {
  return SharedWeight(one, other, [](const Item&) { return 1; });
}

// Sorts, and drops repeats.
template <typename Item>
void MakeSet(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace faultgrid
