#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

// Tables of what is known about faults, with a row for each fault and item.

namespace faultgrid {

struct FaultList {
  std::string fault;
  // Indexes, rising.
  std::vector<uint32_t> items;
};

// Columns `fault` and `test`: the failures that each fault triggers.
absl::StatusOr<std::vector<FaultList>> ReadTriggers(absl::string_view bytes,
                                                    const std::string& file_name,
                                                    const MergedRun& run);

// Columns `fault` and `location`: where each fault is.
absl::StatusOr<std::vector<FaultList>> ReadFaultLocations(absl::string_view bytes,
                                                          const std::string& file_name,
                                                          const MergedRun& run);

}  // namespace faultgrid
