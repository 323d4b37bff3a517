#include "engine/localization/network_samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace faultgrid {
namespace {

std::vector<uint32_t> AtEvenSteps(const std::vector<uint32_t>& all) {
  std::vector<uint32_t> some(std::min(all.size(), kMaxSamplesOfAKind));
  for (size_t i = 0; i < some.size(); ++i) some[i] = all[i * all.size() / some.size()];
  return some;
}

}  // namespace

std::vector<NetworkSample> SampleForNetworks(const Spectrum& spectrum) {
  std::vector<NetworkSample> samples;
  const auto add = [&](std::optional<uint32_t> failure, double weight, const BitSet& blocks) {
    BitSet locations = spectrum.LocationsOf(blocks);
    const double length = std::sqrt(locations.Count());
    samples.push_back({failure, weight, std::move(locations), length});
  };
  for (const uint32_t failure : AtEvenSteps(spectrum.CoveredFailures())) {
    add(failure, 1, spectrum.BlocksOfFailure(failure));
  }
  const std::vector<MergedRun::Path>& paths = spectrum.paths();
  std::vector<uint32_t> passing;
  for (uint32_t path = 0; path < paths.size(); ++path) {
    if (paths[path].passed > 0 && !paths[path].blocks.IsEmpty()) passing.push_back(path);
  }
  for (const uint32_t path : AtEvenSteps(passing)) {
    add(std::nullopt, paths[path].passed, paths[path].blocks);
  }
  return samples;
}

Matrix CoverageCosines(const std::vector<NetworkSample>& samples) {
  Matrix cosines(samples.size(), samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      const size_t shared = samples[i].locations.CountShared(samples[j].locations);
      cosines[i][j] = cosines[j][i] = shared / (samples[i].length * samples[j].length);
    }
  }
  return cosines;
}

}  // namespace faultgrid
