#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/localization/bit_set.h"
#include "engine/localization/test_run.h"

namespace faultgrid {

// A test run with its equal columns and rows merged. Locations that the same tests run form a
// block, and tests that run the same blocks share a path.
struct MergedRun {
  struct Path {
    BitSet blocks;
    // How many passing tests take it.
    uint32_t passed = 0;
  };
  struct Failure {
    std::string name;
    std::string symptom;
    uint32_t path = 0;
  };

  std::vector<CodeLocation> locations;
  // Per location. Blocks are numbered as they first appear.
  std::vector<uint32_t> block_of;
  std::vector<Path> paths;
  std::vector<Failure> failures;
};

// Takes time in proportion to the covered cells, and frees each test's bits as it goes.
MergedRun Merge(TestRun run);

// A checked MergedRun with its tallies: what every method of localization reads.
class Spectrum {
 public:
  struct Block {
    // Its locations.
    uint32_t size = 0;
    // The tests that run it.
    uint32_t failed = 0;
    uint32_t passed = 0;
  };

  // InvalidArgument if an index is out of range.
  static absl::StatusOr<Spectrum> Create(MergedRun run);

  const std::vector<CodeLocation>& locations() const { return run_.locations; }
  const std::vector<MergedRun::Path>& paths() const { return run_.paths; }
  const std::vector<MergedRun::Failure>& failures() const { return run_.failures; }
  const std::vector<Block>& blocks() const { return blocks_; }
  size_t passed() const { return passed_; }

  uint32_t BlockOf(size_t location) const { return run_.block_of[location]; }
  const BitSet& BlocksOfFailure(size_t failure) const {
    return run_.paths[run_.failures[failure].path].blocks;
  }
  // The failures that run any location. No method can explain the others.
  std::vector<uint32_t> CoveredFailures() const;

  // Undoes the merging of columns.
  BitSet LocationsOf(const BitSet& blocks) const;
  std::vector<double> PerLocation(const std::vector<double>& per_block) const;

 private:
  MergedRun run_;
  std::vector<Block> blocks_;
  // The locations sorted by block, and where each block's start.
  std::vector<uint32_t> members_;
  std::vector<uint32_t> first_member_;
  size_t passed_ = 0;
};

}  // namespace faultgrid
