#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "base/digest.h"
#include "formats/coverage/line_coverage.h"
#include "sources/runners/collection.h"

namespace faultgrid {

// What a test prints when its time is up, and how much longer it gets to save its coverage.
inline constexpr char kPastTimeLimit[] = "The test ran past its time limit.";
inline constexpr absl::Duration kDumpTime = absl::Seconds(5);

// Keeps apart the counters of each test of programs built with --coverage, and reads them.
class GcovCollector {
 public:
  // `command` must outlive it. NotFound if its gcov is missing.
  static absl::StatusOr<GcovCollector> Create(const TestCommand& command,
                                              const std::filesystem::path& scratch);

  // The variables under which the test with this number must run.
  std::map<std::string, std::string> Environment(size_t test, absl::Duration time_limit) const;

  // Adds a record of that test once it has ended, and removes its counters. If it died of a signal,
  // its stack is added to its symptom.
  absl::Status Read(size_t test, TestOutcome& outcome, LineCoverage& coverage);

  // An error that names the compiler's flags, if no test has left any counters.
  absl::Status CheckInstrumented() const;

 private:
  GcovCollector(const TestCommand& command, std::filesystem::path scratch)
      : command_(command), scratch_(std::move(scratch)) {}

  std::filesystem::path FolderOf(size_t test) const;
  absl::Status AddStack(const std::filesystem::path& stack, size_t record, std::string& symptom,
                        LineCoverage& coverage) const;
  absl::Status RunGcov(const std::vector<std::string>& files, const std::vector<Digest>& keys,
                       LineCoverage& coverage);

  const TestCommand& command_;
  std::filesystem::path scratch_;
  // The lines that a file of counters stands for, by its name and content. Most tests leave most
  // objects' counters just as another test did, and gcov is slow.
  absl::flat_hash_map<Digest, std::vector<uint32_t>> lines_;
};

}  // namespace faultgrid
