#include "engine/localization/rbf.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/localization/network_samples.h"
#include "engine/localization/rbf_network.h"

namespace faultgrid {
namespace {

// Those of the `open` failures that run the best location that any of them runs.
FailureGroup FailuresOfBest(const Spectrum& spectrum, const std::vector<double>& scores,
                            const FailureGroup& open) {
  BitSet blocks;
  for (const uint32_t failure : open) blocks.AddAll(spectrum.BlocksOfFailure(failure));
  size_t best = scores.size();
  spectrum.LocationsOf(blocks).ForEach([&](uint32_t location) {
    if (best == scores.size() || scores[location] > scores[best]) best = location;
  });
  FailureGroup failures;
  std::ranges::copy_if(open, std::back_inserter(failures), [&](uint32_t failure) {
    return spectrum.BlocksOfFailure(failure).Has(spectrum.BlockOf(best));
  });
  return failures;
}

// Removes and returns the group with the greatest share in `failures`.
FailureGroup TakeClosest(std::vector<FailureGroup>& groups, const FailureGroup& failures) {
  const auto closest = std::ranges::max_element(groups, {}, [&](const FailureGroup& group) {
    const auto is_in = [&](uint32_t one) { return Holds(failures, one); };
    return static_cast<double>(std::ranges::count_if(group, is_in)) / group.size();
  });
  FailureGroup group = std::move(*closest);
  groups.erase(closest);
  return group;
}

}  // namespace

Diagnosis LocateByRbf(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers) {
  const size_t locations = spectrum.locations().size();
  FailureGroup open = spectrum.CoveredFailures();
  if (open.empty()) return ReadSideBySide({}, locations);
  const std::vector<NetworkSample> samples = SampleForNetworks(spectrum);
  const RbfNetwork network(samples, CoverageCosines(samples));

  std::vector<FailureGroup> unfixed = triggers;
  std::vector<SuspectedFault> faults;
  while (!open.empty() && faults.size() < kMaxFaults) {
    std::vector<double> targets(samples.size());
    std::ranges::transform(samples, targets.begin(), [&](const NetworkSample& sample) {
      return sample.failure && Holds(open, *sample.failure) ? 1 : 0;
    });
    SuspectedFault& fault = faults.emplace_back();
    fault.scores = network.ScoreLocations(targets, /*strength=*/1, locations);
    fault.failures = FailuresOfBest(spectrum, fault.scores, open);
    if (!triggers.empty()) fault.failures = TakeClosest(unfixed, fault.failures);
    // A test with two faults fails until both are fixed.
    std::erase_if(open, [&](uint32_t failure) {
      const auto holds = [&](const FailureGroup& group) { return Holds(group, failure); };
      return triggers.empty() ? holds(fault.failures) : std::ranges::none_of(unfixed, holds);
    });
  }
  return ReadSideBySide(std::move(faults), locations);
}

}  // namespace faultgrid
