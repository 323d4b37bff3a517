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
  // The passing tests: in all, and per block those that run it.
  uint32_t passed = 0;
  std::vector<uint32_t> passed_through;

  // Keeps at most so many paths that only passing tests take, at even steps. The tallies stay.
  void ThinPassingPaths(size_t most);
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
  size_t passed() const { return run_.passed; }

  uint32_t BlockOf(size_t location) const { return run_.block_of[location]; }
  const BitSet& BlocksOfFailure(size_t failure) const {
    return run_.paths[run_.failures[failure].path].blocks;
  }
  // The failures that run any location. No method can explain the others.
  const std::vector<uint32_t>& CoveredFailures() const { return covered_failures_; }

  // Undoes the merging of columns.
  BitSet LocationsOf(const BitSet& blocks) const;
  std::vector<double> PerLocation(const std::vector<double>& per_block) const;

 private:
  MergedRun run_;
  std::vector<Block> blocks_;
  // The locations sorted by block, and where each block's start.
  std::vector<uint32_t> members_;
  std::vector<uint32_t> first_member_;
  std::vector<uint32_t> covered_failures_;
};

}  // namespace faultgrid
