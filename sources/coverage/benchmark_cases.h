#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/localization/spectrum.h"
#include "formats/coverage/fault_lists.h"

// A benchmark of fault localization is folders `program/case/`, as they are or in tar archives.
// Each holds GZoltar's three files, faults.csv and triggers.csv.

namespace faultgrid {

struct BenchmarkCase {
  std::string program;
  std::string name;
  MergedRun run;
  std::vector<FaultList> faults;
  // For each of `faults`. Without triggers.csv, a lone fault has all failures, and several none.
  std::vector<FailureGroup> triggers;
};

// The cases' folders, and the archives, in and below these paths.
absl::StatusOr<std::vector<std::filesystem::path>> FindBenchmarkParts(
    const std::vector<std::filesystem::path>& paths);

// Any thread may call it.
absl::Status ReadBenchmarkPart(const std::filesystem::path& part,
                               absl::FunctionRef<void(BenchmarkCase)> take);

}  // namespace faultgrid
