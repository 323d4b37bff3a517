#include "engine/localization/bit_set.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/localization/bit_set.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

size_t CountSharedBits(const uint64_t* left, const uint64_t* right, size_t words) {
  const hn::ScalableTag<uint64_t> tag;
  size_t count = 0;
  size_t word = 0;
  if (words >= 2 * hn::Lanes(tag)) {
    auto counts = hn::Zero(tag);
    for (; word + hn::Lanes(tag) <= words; word += hn::Lanes(tag)) {
      const auto shared = hn::And(hn::LoadU(tag, left + word), hn::LoadU(tag, right + word));
      counts = hn::Add(counts, hn::PopulationCount(shared));
    }
    count = hn::GetLane(hn::SumOfLanes(tag, counts));
  }
  for (; word < words; ++word) count += hwy::PopCount(left[word] & right[word]);
  return count;
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(CountSharedBits);

size_t BitSet::CountShared(const BitSet& other) const {
  return HWY_DYNAMIC_DISPATCH(CountSharedBits)(words_.data(), other.words_.data(),
                                               std::min(words_.size(), other.words_.size()));
}

BitSet BitSet::Full(size_t end) {
  BitSet all(end);
  for (size_t number = 0; number < end; ++number) all.Add(number);
  return all;
}

bool BitSet::IsEmpty() const {
  return std::ranges::all_of(words_, [](uint64_t word) { return word == 0; });
}

void BitSet::AddAll(const BitSet& other) {
  MakeRoom(other.words_.size() * 64);
  for (size_t i = 0; i < other.words_.size(); ++i) words_[i] |= other.words_[i];
}

void BitSet::RemoveAll(const BitSet& other) {
  const size_t words = std::min(words_.size(), other.words_.size());
  for (size_t i = 0; i < words; ++i) words_[i] &= ~other.words_[i];
}

void BitSet::KeepShared(const BitSet& other) {
  for (size_t i = 0; i < words_.size(); ++i) {
    words_[i] &= i < other.words_.size() ? other.words_[i] : 0;
  }
}

}  // namespace faultgrid
#endif
