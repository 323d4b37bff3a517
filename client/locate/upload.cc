#include "client/locate/upload.h"

#include <string>
#include <utility>

#include "engine/localization/network_samples.h"
#include "protocol/spectrum_message.h"

namespace faultgrid {

v1::RunInfo PackRun(MergedRun run, bool for_networks, Blobs& blobs) {
  v1::RunInfo info;
  info.set_locations(run.locations.size());
  info.set_passed(run.passed);
  info.set_failed(run.failures.size());
  run.ThinPassingPaths(for_networks ? kMaxSamplesOfAKind : 0);
  std::string bytes = ToMessage(std::move(run)).SerializeAsString();
  const Digest hash = Digest::Of(bytes);
  info.set_spectrum(hash.bytes());
  blobs[hash] = std::move(bytes);
  return info;
}

}  // namespace faultgrid
