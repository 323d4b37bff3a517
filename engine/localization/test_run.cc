#include "engine/localization/test_run.h"

#include <utility>

namespace faultgrid {

void TestRun::KeepLocations(const BitSet& kept) {
  if (kept.Count() == locations.size()) return;
  std::vector<uint32_t> new_index(locations.size());
  std::vector<CodeLocation> remaining;
  kept.ForEach([&](uint32_t location) {
    new_index[location] = remaining.size();
    remaining.push_back(std::move(locations[location]));
  });
  locations = std::move(remaining);
  for (RecordedTest& test : tests) {
    test.covered.KeepShared(kept);
    BitSet covered(locations.size());
    test.covered.ForEach([&](uint32_t location) { covered.Add(new_index[location]); });
    test.covered = std::move(covered);
  }
}

}  // namespace faultgrid
