#pragma once

#include <cstddef>
#include <span>

// BPR's arithmetic. Vectors are aligned to 64 bytes, and their length is a multiple of 32.

namespace faultgrid {

inline constexpr float kBprRate = 0.001F;
inline constexpr float kBprRegularization = 0.01F;

// A step of gradient ascent on ln sigmoid(bug . (positive - negative)) for each of the negatives in
// turn. None of them is `positive`.
void TakeBprSteps(float* bug, float* positive, std::span<float* const> negatives, size_t length,
                  float rate = kBprRate);

// The cosine of `query` with each of the vectors that lie end to end at `table`. 0 for a zero one.
void MeasureCosines(const float* query, const float* table, size_t length,
                    std::span<float> cosines);

}  // namespace faultgrid
