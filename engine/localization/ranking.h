#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

// Turns a diagnosis into lists to read.

namespace faultgrid {

enum class Granularity { kLine, kFunction, kFile };

// What is ranked: the locations themselves, or their functions or files.
struct Places {
  // A function has the line of its first location, and a file has none.
  std::vector<CodeLocation> places;
  // Per location.
  std::vector<uint32_t> place_of;
};

// The lines of a file that are in no function are one place, and a location in no file is one.
Places GatherPlaces(const std::vector<CodeLocation>& locations, Granularity granularity);

struct RankedPlace {
  uint32_t place = 0;
  double score = 0;
  // The `tied` places with this score fill the positions from `rank` on. Both count from 1.
  uint32_t rank = 0;
  uint32_t tied = 0;
};

// The places of the `wanted` locations, the best first. A place scores the sum of their scores if
// those add up, and otherwise the highest.
std::vector<RankedPlace> RankPlaces(const Places& places, const std::vector<double>& scores,
                                    bool adds_up, const BitSet& wanted);

}  // namespace faultgrid
