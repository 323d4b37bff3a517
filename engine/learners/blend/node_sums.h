#pragma once

#include <cstdint>
#include <span>

#include "engine/learners/blend/normal_scores.h"

// The two passes over a node's rows. Each handles all features at once, a feature to a lane, so its
// result is the same on every instruction set. Each pointer is to codes.padded_width() values, of
// which those beyond codes.width() mean nothing.

namespace faultgrid {

// A row of the codes, and the number that a tree should give it: `sum` / `weight`.
struct Target {
  uint32_t row;
  float sum;
  float weight;
};

// The least and the most code of each feature.
void FindRanges(const Codes& codes, std::span<const Target> targets, uint8_t* least, uint8_t* most);

// For each feature, the totals of the targets whose code is at most its cut.
void SumLowSides(const Codes& codes, std::span<const Target> targets, const int32_t* cuts,
                 float* sums, float* weights);

}  // namespace faultgrid
