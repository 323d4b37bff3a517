#include "engine/localization/parallel.h"

#include <algorithm>
#include <utility>

#include "engine/localization/formulas.h"

namespace faultgrid {
namespace {

constexpr double kSuspectShare = 0.2;
constexpr double kLinkingJaccard = 0.7;

struct Suspects {
  uint32_t failure = 0;
  BitSet locations;
  size_t count = 0;
};

// With one failure, Tarantula prefers those of its blocks that the fewest passing tests run.
Suspects MostSuspicious(const Spectrum& spectrum, uint32_t failure) {
  std::vector<uint32_t> blocks;
  spectrum.BlocksOfFailure(failure).ForEach([&](uint32_t block) { blocks.push_back(block); });
  std::ranges::stable_sort(blocks, {}, [&](uint32_t one) { return spectrum.blocks()[one].passed; });
  BitSet kept(spectrum.blocks().size());
  size_t count = 0;
  for (const uint32_t block : blocks) {
    if (count >= kSuspectShare * spectrum.locations().size()) break;
    kept.Add(block);
    count += spectrum.blocks()[block].size;
  }
  return {failure, spectrum.LocationsOf(kept), count};
}

bool AreLinked(const Suspects& one, const Suspects& other) {
  const size_t shared = one.locations.CountShared(other.locations);
  return shared >= kLinkingJaccard * (one.count + other.count - shared);
}

}  // namespace

std::vector<FailureGroup> GroupBySuspects(const Spectrum& spectrum) {
  std::vector<Suspects> all;
  for (const uint32_t failure : spectrum.CoveredFailures()) {
    all.push_back(MostSuspicious(spectrum, failure));
  }
  // A breadth-first search. Those before `end` are in a group, or queued for the present one.
  std::vector<FailureGroup> groups;
  for (size_t next = 0, end = 0; next < all.size(); ++next) {
    if (next == end) {
      groups.emplace_back();
      ++end;
    }
    groups.back().push_back(all[next].failure);
    for (size_t other = end; other < all.size(); ++other) {
      if (AreLinked(all[next], all[other])) std::swap(all[end++], all[other]);
    }
  }
  for (FailureGroup& group : groups) std::ranges::sort(group);
  KeepLargestGroups(groups);
  return groups;
}

Diagnosis LocateInParallel(const Spectrum& spectrum, const std::vector<FailureGroup>& groups) {
  std::vector<SuspectedFault> faults;
  faults.reserve(groups.size());
  for (const FailureGroup& group : groups) {
    faults.push_back({group, spectrum.PerLocation(ScoreBlocks(spectrum, group, Tarantula))});
  }
  return ReadSideBySide(std::move(faults), spectrum.locations().size());
}

}  // namespace faultgrid
