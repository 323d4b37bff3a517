#include "engine/localization/spectrum.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "base/random.h"

namespace faultgrid {
namespace {

absl::string_view BytesOf(const BitSet& bits) {
  return {reinterpret_cast<const char*>(bits.words().data()), bits.words().size_bytes()};
}

// Keeps one of each distinct row, still as a set of locations.
void MergeRows(std::vector<RecordedTest>& tests, MergedRun& merged) {
  // The keys point into the paths' words, which stay in place when a path moves.
  absl::flat_hash_map<absl::string_view, uint32_t> path_of;
  for (RecordedTest& test : tests) {
    BitSet covered = std::move(test.covered);
    covered.MakeRoom(merged.locations.size());
    const auto [path, is_new] = path_of.try_emplace(BytesOf(covered), merged.paths.size());
    if (is_new) merged.paths.push_back({.blocks = std::move(covered)});
    if (test.failed) {
      merged.failures.push_back({std::move(test.name), std::move(test.symptom), path->second});
    } else {
      ++merged.paths[path->second].passed;
      ++merged.passed;
    }
  }
}

// A column is known by the sum of its rows' random 64-bit keys. That two of a million columns
// share a sum by chance happens once in 30 million runs, and then makes one tie too many.
void MergeColumns(MergedRun& merged) {
  struct Column {
    uint64_t sum = 0;
    uint64_t passed = 0;
  };
  std::vector<Column> columns(merged.locations.size());
  Random keys(1);
  for (const MergedRun::Path& path : merged.paths) {
    path.blocks.ForEach(
        [all = columns.data(), key = keys.Next(), passed = path.passed](uint32_t at) {
          all[at] = {all[at].sum + key, all[at].passed + passed};
        });
  }
  absl::flat_hash_map<uint64_t, uint32_t> block_of_sum;
  BitSet first_of_block(columns.size());
  for (size_t location = 0; location < columns.size(); ++location) {
    const auto [block, is_new] =
        block_of_sum.try_emplace(columns[location].sum, block_of_sum.size());
    merged.block_of.push_back(block->second);
    if (!is_new) continue;
    first_of_block.Add(location);
    merged.passed_through.push_back(columns[location].passed);
  }
  if (block_of_sum.size() == columns.size()) return;
  for (MergedRun::Path& path : merged.paths) {
    BitSet blocks(block_of_sum.size());
    path.blocks.ForEachShared(first_of_block,
                              [&](uint32_t location) { blocks.Add(merged.block_of[location]); });
    path.blocks = std::move(blocks);
  }
}

}  // namespace

MergedRun Merge(TestRun run) {
  MergedRun merged{.locations = std::move(run.locations)};
  MergeRows(run.tests, merged);
  MergeColumns(merged);
  return merged;
}

void MergedRun::ThinPassingPaths(size_t most) {
  std::vector<bool> fails(paths.size());
  for (const Failure& failure : failures) fails[failure.path] = true;
  const size_t passing = std::ranges::count(fails, false);
  std::vector<Path> kept;
  std::vector<uint32_t> new_index(paths.size());
  for (size_t i = 0, seen = 0; i < paths.size(); ++i) {
    if (!fails[i] && seen++ * most % passing >= most) continue;
    new_index[i] = kept.size();
    kept.push_back(std::move(paths[i]));
  }
  paths = std::move(kept);
  for (Failure& failure : failures) failure.path = new_index[failure.path];
}

absl::StatusOr<Spectrum> Spectrum::Create(MergedRun run) {
  absl::Status damaged = absl::InvalidArgumentError("the parts of a test run do not fit");
  if (run.block_of.size() != run.locations.size()) return damaged;
  Spectrum spectrum;
  std::vector<Block>& blocks = spectrum.blocks_;
  for (const uint32_t block : run.block_of) {
    if (block > blocks.size()) return damaged;
    if (block == blocks.size()) blocks.emplace_back();
    ++blocks[block].size;
  }
  if (run.passed_through.size() != blocks.size()) return damaged;
  const BitSet all = BitSet::Full(blocks.size());
  for (size_t block = 0; block < blocks.size(); ++block) {
    blocks[block].passed = run.passed_through[block];
    if (blocks[block].passed > run.passed) return damaged;
  }
  for (const MergedRun::Path& path : run.paths) {
    if (path.blocks.CountShared(all) != path.blocks.Count()) return damaged;
  }
  for (uint32_t failure = 0; failure < run.failures.size(); ++failure) {
    if (run.failures[failure].path >= run.paths.size()) return damaged;
    const BitSet& path = run.paths[run.failures[failure].path].blocks;
    path.ForEach([&](uint32_t block) { ++blocks[block].failed; });
    if (!path.IsEmpty()) spectrum.covered_failures_.push_back(failure);
  }

  uint32_t end = 0;
  for (const Block& block : blocks) spectrum.first_member_.push_back(end += block.size);
  spectrum.members_.resize(end);
  for (uint32_t location = end; location-- > 0;) {
    spectrum.members_[--spectrum.first_member_[run.block_of[location]]] = location;
  }
  spectrum.run_ = std::move(run);
  return spectrum;
}

BitSet Spectrum::LocationsOf(const BitSet& blocks) const {
  BitSet locations(members_.size());
  blocks.ForEach([&](uint32_t block) {
    for (size_t i = 0; i < blocks_[block].size; ++i) {
      locations.Add(members_[first_member_[block] + i]);
    }
  });
  return locations;
}

std::vector<double> Spectrum::PerLocation(const std::vector<double>& per_block) const {
  std::vector<double> values(run_.block_of.size());
  std::ranges::transform(run_.block_of, values.begin(),
                         [&](uint32_t block) { return per_block[block]; });
  return values;
}

}  // namespace faultgrid
