#pragma once

#include <cstddef>
#include <vector>

// The vector arithmetic of PointIndex.

namespace faultgrid {

// How many points or boxes are measured at once.
inline constexpr size_t kBlockSize = 32;

// A number for each member of a block.
struct alignas(64) BlockValues {
  float of[kBlockSize];
};

// A place to measure from. Along dimension j, its difference from the coordinate x is
// position[j] - stretch[j] * x, with position in [-1, 1] and stretch in [0, 1].
struct Probe {
  explicit Probe(size_t dimensions) : position(dimensions), stretch(dimensions, 1) {}

  std::vector<float> position;
  std::vector<float> stretch;
};

// Sets each member's clearance, which is its Euclidean distance from the probe less its radius, and
// returns the member with the least. `low` and `high` are the corners of the members' boxes, with
// an entry per dimension; points pass the same array twice.
size_t MeasureClearances(const Probe& probe, const BlockValues* low, const BlockValues* high,
                         const BlockValues& radii, BlockValues& clearances);

}  // namespace faultgrid
