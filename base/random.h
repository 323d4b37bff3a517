#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace faultgrid {

// SplitMix64. The standard library's distributions differ between implementations; this gives the
// same draws on every machine.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // Uniform in [0, bound).
  uint32_t Below(uint32_t bound) { return static_cast<uint32_t>(((Next() >> 32) * bound) >> 32); }

  // Uniform in [0, 1).
  double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (auto left = static_cast<uint32_t>(items.size()); left > 1; --left) {
      std::swap(items[left - 1], items[Below(left)]);
    }
  }

 private:
  uint64_t state_;
};

// The seed of one part (a repeat, a fold, a tree) of a seeded whole. Randomness then depends on
// what a part is, not on when or where it runs.
inline uint64_t SeedOfPart(uint64_t seed, uint64_t part) {
  return Random(Random(seed).Next() ^ part).Next();
}

}  // namespace faultgrid
