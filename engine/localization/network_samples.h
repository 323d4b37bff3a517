#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/localization/bit_set.h"
#include "engine/localization/spectrum.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

inline constexpr size_t kMaxSamplesOfAKind = 1500;

// A test that the neural networks learn from.
struct NetworkSample {
  // Unset for a path of passing tests.
  std::optional<uint32_t> failure;
  // How many tests it stands for.
  double weight = 1;
  BitSet locations;
  // The square root of their number.
  double length = 0;
};

// The failures, and then the passing paths, but for those that run nothing. Of more than
// kMaxSamplesOfAKind of either, that many are taken at even steps.
std::vector<NetworkSample> SampleForNetworks(const Spectrum& spectrum);

// The cosine between each two samples' coverage vectors.
Matrix CoverageCosines(const std::vector<NetworkSample>& samples);

}  // namespace faultgrid
