#include "engine/localization/auto/likeness.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

namespace faultgrid {
namespace {

// A failure so like a witness adds nothing.
constexpr float kSameLikeness = 0.98F;
// Past so many witnesses, only a failure that is unlike all of them becomes one.
constexpr size_t kUsualWitnesses = 24;
constexpr float kUnlike = 0.5F;
// So many of a failure's blocks are searched for a cause of its own.
constexpr size_t kOwnCauses = 64;

std::vector<std::vector<uint32_t>> MarksToCompare(const std::vector<Symptom>& symptoms,
                                                  const std::vector<FailureGroup>& triggers) {
  std::vector<std::vector<uint32_t>> marks(symptoms.size());
  if (triggers.empty()) std::ranges::transform(symptoms, marks.begin(), &Symptom::marks);
  for (uint32_t fault = 0; fault < triggers.size(); ++fault) {
    for (const uint32_t failure : triggers[fault]) marks[failure].push_back(fault);
  }
  return marks;
}

class Comparer {
 public:
  Comparer(const Spectrum& spectrum, std::vector<std::vector<uint32_t>> marks)
      : spectrum_(spectrum), marks_(std::move(marks)) {
    for (const std::vector<uint32_t>& some : marks_) {
      if (!some.empty() && some.back() >= mark_weights_.size())
        mark_weights_.resize(some.back() + 1);
      for (const uint32_t mark : some) ++mark_weights_[mark];
    }
    for (double& weight : mark_weights_) weight = std::log1p(marks_.size() / std::max(weight, 1.0));
    for (const Spectrum::Block& block : spectrum.blocks()) {
      block_weights_.push_back(std::log((spectrum.passed() + 2.0) / (block.passed + 1)) *
                               std::log1p(block.size));
    }
    for (uint32_t failure = 0; failure < marks_.size(); ++failure) {
      symptom_lengths_.push_back(std::sqrt(SharedMarks(failure, failure)));
      coverage_lengths_.push_back(std::sqrt(SharedBlocks(failure, failure)));
      causes_.push_back(LikelyCauses(failure));
    }
  }

  double CoverageLength(uint32_t failure) const { return coverage_lengths_[failure]; }

  Witness Compare(uint32_t one) const {
    const auto cosine = [](double shared, double lengths) {
      return static_cast<float>(shared > 0 ? shared / lengths : 0);
    };
    Witness witness{.failure = one};
    for (uint32_t other = 0; other < marks_.size(); ++other) {
      witness.by_symptom.push_back(
          cosine(SharedMarks(one, other), symptom_lengths_[one] * symptom_lengths_[other]));
      witness.by_coverage.push_back(
          cosine(SharedBlocks(one, other), coverage_lengths_[one] * coverage_lengths_[other]));
      witness.apart.push_back(std::sqrt(OwnCause(one, other) * OwnCause(other, one)) *
                              std::max(0.0F, 1 - witness.by_coverage.back()));
    }
    witness.by_symptom[one] = witness.by_coverage[one] = 1;
    return witness;
  }

 private:
  // Blocks, each after the share of its tests that fail, the highest first.
  using Causes = std::vector<std::pair<float, uint32_t>>;

  Causes LikelyCauses(uint32_t failure) const {
    Causes all;
    spectrum_.BlocksOfFailure(failure).ForEach([&](uint32_t index) {
      const Spectrum::Block& block = spectrum_.blocks()[index];
      all.emplace_back(block.failed / (block.failed + block.passed + 1.0F), index);
    });
    const auto end = all.begin() + std::min(all.size(), kOwnCauses);
    std::ranges::partial_sort(all, end, std::greater());
    return {all.begin(), end};
  }

  float OwnCause(uint32_t one, uint32_t other) const {
    for (const auto& [share, block] : causes_[one]) {
      if (!spectrum_.BlocksOfFailure(other).Has(block)) return share;
    }
    return 0;
  }

  double SharedMarks(uint32_t one, uint32_t other) const {
    return SharedWeight(marks_[one], marks_[other],
                        [&](uint32_t mark) { return mark_weights_[mark]; });
  }

  double SharedBlocks(uint32_t one, uint32_t other) const {
    double sum = 0;
    spectrum_.BlocksOfFailure(one).ForEachShared(
        spectrum_.BlocksOfFailure(other), [&](uint32_t block) { sum += block_weights_[block]; });
    return sum;
  }

  const Spectrum& spectrum_;
  const std::vector<std::vector<uint32_t>> marks_;
  std::vector<double> mark_weights_;
  std::vector<double> block_weights_;
  std::vector<double> symptom_lengths_;
  std::vector<double> coverage_lengths_;
  std::vector<Causes> causes_;
};

}  // namespace

std::vector<Witness> ChooseWitnesses(const Spectrum& spectrum, const std::vector<Symptom>& symptoms,
                                     const std::vector<FailureGroup>& triggers) {
  const Comparer comparer(spectrum, MarksToCompare(symptoms, triggers));
  // Ties go to the failure that runs the least, and not by the order of the tests.
  std::vector<uint32_t> failures = spectrum.CoveredFailures();
  std::ranges::sort(failures, {}, [&](uint32_t one) {
    const absl::string_view name = spectrum.failures()[one].name;
    return std::tuple(static_cast<float>(comparer.CoverageLength(one)), name, one);
  });

  std::vector<Witness> witnesses;
  std::vector<float> nearest(symptoms.size());
  const auto add = [&](uint32_t failure) {
    Witness& witness = witnesses.emplace_back(comparer.Compare(failure));
    if (!triggers.empty()) std::ranges::fill(witness.apart, 0);
    for (const uint32_t other : failures) {
      nearest[other] = std::max(nearest[other], witness.Likeness(other));
    }
  };
  for (const FailureGroup& group : triggers) {
    const auto first =
        std::ranges::find_if(failures, [&](uint32_t one) { return Holds(group, one); });
    if (first != failures.end()) add(*first);
  }
  while (!failures.empty() && witnesses.size() < kMaxFaults) {
    const uint32_t next =
        std::ranges::min(failures, {}, [&](uint32_t one) { return nearest[one]; });
    if (nearest[next] >= (witnesses.size() < kUsualWitnesses ? kSameLikeness : kUnlike)) break;
    add(next);
  }
  return witnesses;
}

}  // namespace faultgrid
