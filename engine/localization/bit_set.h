#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace faultgrid {

// A set of small numbers, a bit each.
class BitSet {
 public:
  BitSet() = default;
  // Empty, with room for the numbers below `room`.
  explicit BitSet(size_t room) : words_((room + 63) / 64) {}

  // All numbers below `end`.
  static BitSet Full(size_t end);

  void MakeRoom(size_t room) {
    if (room > words_.size() * 64) words_.resize((room + 63) / 64);
  }
  // There must be room.
  void Add(size_t number) { words_[number / 64] |= uint64_t{1} << (number % 64); }
  void Remove(size_t number) { words_[number / 64] &= ~(uint64_t{1} << (number % 64)); }

  bool Has(size_t number) const {
    return number / 64 < words_.size() && (words_[number / 64] >> (number % 64) & 1) != 0;
  }
  bool IsEmpty() const;
  size_t Count() const { return CountShared(*this); }
  size_t CountShared(const BitSet& other) const;

  void AddAll(const BitSet& other);
  void RemoveAll(const BitSet& other);
  void KeepShared(const BitSet& other);

  // Visits the members, rising.
  template <typename Visit>
  void ForEach(Visit visit) const {
    ForEachShared(*this, visit);
  }
  template <typename Visit>
  void ForEachShared(const BitSet& other, Visit visit) const {
    for (size_t index = 0, end = std::min(words_.size(), other.words_.size()); index < end;
         ++index) {
      for (uint64_t word = words_[index] & other.words_[index]; word != 0; word &= word - 1) {
        visit(static_cast<uint32_t>(index * 64 + std::countr_zero(word)));
      }
    }
  }

  // Bit b of word w stands for 64 w + b.
  std::span<uint64_t> words() { return words_; }
  std::span<const uint64_t> words() const { return words_; }

 private:
  std::vector<uint64_t> words_;
};

}  // namespace faultgrid
