#include "engine/localization/flitsr.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>
#include <vector>

#include "engine/localization/formulas.h"

namespace faultgrid {
namespace {

// Rounds end when they have ranked this many blocks, as nobody reads further and each costs a pass.
constexpr size_t kMaxPickedBlocks = 2000;
// A pick is confident if its failures have at most so many blocks in common.
constexpr size_t kConfidentRivals = 3;
// Larger blocks go last in their basis.
constexpr size_t kSmallBlock = 5;

// A block that some failure runs.
struct Candidate {
  uint32_t block = 0;
  double score = 0;
  BitSet failures;
};

// Indexes into the candidates, which are in Ochiai's order.
using Basis = std::vector<uint32_t>;

class Search {
 public:
  Search(const Spectrum& spectrum, const std::vector<double>& scores) : spectrum_(spectrum) {
    const auto& blocks = spectrum.blocks();
    for (uint32_t block = 0; block < blocks.size(); ++block) {
      if (blocks[block].failed == 0) continue;
      candidates_.push_back({block, scores[block], BitSet(spectrum.failures().size())});
    }
    std::ranges::stable_sort(candidates_, std::greater(), [&](const Candidate& one) {
      return std::pair(one.score, blocks[one.block].failed + blocks[one.block].passed);
    });
    std::vector<uint32_t> place(blocks.size());
    for (uint32_t i = 0; i < candidates_.size(); ++i) place[candidates_[i].block] = i;
    for (size_t failure = 0; failure < spectrum.failures().size(); ++failure) {
      spectrum.BlocksOfFailure(failure).ForEach(
          [&](uint32_t block) { candidates_[place[block]].failures.Add(failure); });
    }
    unranked_.resize(candidates_.size());
    std::iota(unranked_.begin(), unranked_.end(), 0);
  }

  const Candidate& candidate(uint32_t index) const { return candidates_[index]; }

  // The next basis, in the order in which to read it. Empty when no failure is left to explain.
  Basis NextBasis() {
    BitSet open(spectrum_.failures().size());
    std::vector<Bound> bounds;
    bounds.reserve(unranked_.size());
    for (const uint32_t index : unranked_) {
      open.AddAll(candidates_[index].failures);
      const Spectrum::Block& block = spectrum_.blocks()[candidates_[index].block];
      bounds.push_back({static_cast<float>(block.failed), static_cast<float>(block.passed)});
    }
    std::vector<std::pair<uint32_t, BitSet>> picks;
    while (!open.IsEmpty()) {
      auto& [pick, removed] = picks.emplace_back(MostSuspicious(open, bounds), open);
      removed.KeepShared(candidates_[pick].failures);
      open.RemoveAll(removed);
    }
    // On the way back, a pick stays only for a failure that no later pick explains.
    Basis basis;
    BitSet explained;
    for (auto& [pick, removed] : std::views::reverse(picks)) {
      removed.RemoveAll(explained);
      if (removed.IsEmpty()) continue;
      basis.push_back(pick);
      explained.AddAll(candidates_[pick].failures);
      unranked_.erase(std::ranges::lower_bound(unranked_, pick));
    }
    Order(basis);
    return basis;
  }

 private:
  // What is known of an unranked candidate within a round.
  struct Bound {
    // No more of its failures are open.
    float failed = 0;
    float passed = 0;
  };

  // By Ochiai on the open failures. Ties go by the first ranking.
  uint32_t MostSuspicious(const BitSet& open, std::vector<Bound>& bounds) const {
    const auto all_failed = static_cast<double>(open.Count());
    double best_score = 0;
    // Ochiai beats the best where failed^2 > bar (failed + passed); less a margin for rounding.
    double bar = 0;
    uint32_t best = 0;
    for (size_t i = 0; i < bounds.size(); ++i) {
      const double most = std::min<double>(bounds[i].failed, all_failed);
      if (most * most <= bar * (most + bounds[i].passed)) continue;
      bounds[i].failed = candidates_[unranked_[i]].failures.CountShared(open);
      const double score = Ochiai({bounds[i].failed, bounds[i].passed, all_failed});
      if (score <= best_score) continue;
      best_score = score;
      bar = score * score * all_failed * (1 - 1e-9);
      best = unranked_[i];
    }
    return best;
  }

  // How many blocks all of a candidate's failures run.
  size_t Rivals(uint32_t index) const {
    BitSet common;
    candidates_[index].failures.ForEach([&](uint32_t failure) {
      if (common.words().empty()) common = spectrum_.BlocksOfFailure(failure);
      common.KeepShared(spectrum_.BlocksOfFailure(failure));
    });
    return common.Count();
  }

  // The authors' default: as found if all picks are confident, by Ochiai if none is, and otherwise
  // by confidence.
  void Order(Basis& basis) const {
    std::vector<std::pair<size_t, uint32_t>> picks;
    for (const uint32_t index : basis) picks.emplace_back(Rivals(index), index);
    const size_t confident =
        std::ranges::count_if(picks, [](const auto& one) { return one.first <= kConfidentRivals; });
    std::ranges::stable_sort(picks, {}, [&](const auto& one) {
      const auto [rivals, index] = one;
      const bool large = spectrum_.blocks()[candidates_[index].block].size > kSmallBlock;
      return std::pair(large, confident == basis.size() ? 0 : confident == 0 ? index : rivals);
    });
    std::ranges::copy(std::views::values(picks), basis.begin());
  }

  const Spectrum& spectrum_;
  std::vector<Candidate> candidates_;
  // Rising.
  std::vector<uint32_t> unranked_;
};

// A fault's own list is Ochiai on its failures, with the pick first.
std::vector<SuspectedFault> FaultsOf(const Spectrum& spectrum, const Search& search,
                                     const Basis& basis) {
  std::vector<SuspectedFault> faults;
  for (const uint32_t index : basis | std::views::take(kMaxFaults)) {
    FailureGroup failures;
    search.candidate(index).failures.ForEach([&](uint32_t one) { failures.push_back(one); });
    std::vector<double> scores = ScoreBlocks(spectrum, failures, Ochiai);
    scores[search.candidate(index).block] = 2;
    faults.push_back({std::move(failures), spectrum.PerLocation(scores)});
  }
  return faults;
}

Diagnosis Locate(const Spectrum& spectrum, bool in_rounds) {
  std::vector<double> scores = ScoreBlocks(spectrum, Ochiai);
  Search search(spectrum, scores);
  Basis picked = search.NextBasis();
  Diagnosis diagnosis{.faults = FaultsOf(spectrum, search, picked)};
  while (in_rounds && picked.size() < kMaxPickedBlocks) {
    const Basis basis = search.NextBasis();
    if (basis.empty()) break;
    picked.insert(picked.end(), basis.begin(), basis.end());
  }
  // Ochiai is at most 1, so the picks count down to 2.
  for (size_t i = 0; i < picked.size(); ++i) {
    scores[search.candidate(picked[i]).block] = static_cast<double>(picked.size() - i + 1);
  }
  diagnosis.scores = spectrum.PerLocation(scores);
  return diagnosis;
}

}  // namespace

Diagnosis LocateByFlitsr(const Spectrum& spectrum) { return Locate(spectrum, /*in_rounds=*/false); }

Diagnosis LocateByFlitsrRounds(const Spectrum& spectrum) {
  return Locate(spectrum, /*in_rounds=*/true);
}

}  // namespace faultgrid
