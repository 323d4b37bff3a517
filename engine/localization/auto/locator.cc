#include "engine/localization/auto/locator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "engine/numeric/matrix.h"

namespace faultgrid {
namespace {

// Groups of witnesses are one fault if they agree at least so well, on average. For this the
// chances are cubed, since witnesses differ in their best guesses and hardly in their poor ones.
constexpr double kSameFault = 0.2;
// How much of that agreement depends on their symptoms.
constexpr double kSymptomShare = 0.25;

// Indexes into the witnesses.
using Party = std::vector<size_t>;

// The square roots of each location's chance.
std::vector<float> RootChances(const Suspects& suspects, const LocatorWeights& weights,
                               size_t locations) {
  std::vector<double> odds;
  odds.reserve(suspects.signals.size());
  for (const LocatorSignals& signals : suspects.signals) odds.push_back(Weigh(signals, weights));
  const double best = std::ranges::max(odds);
  for (double& value : odds) value = std::exp(value - best);
  const double sum = std::reduce(odds.begin(), odds.end());
  std::vector<float> roots(locations);
  for (size_t i = 0; i < odds.size(); ++i) roots[suspects.locations[i]] = std::sqrt(odds[i] / sum);
  return roots;
}

// Bhattacharyya's coefficient for each two witnesses: 1 for equal chances, 0 for disjoint ones.
Matrix Agreements(const std::vector<std::vector<float>>& roots) {
  Matrix agreements(roots.size(), roots.size());
  for (size_t i = 0; i < roots.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) {
      agreements[i][j] = agreements[j][i] =
          std::transform_reduce(roots[i].begin(), roots[i].end(), roots[j].begin(), 0.0);
    }
  }
  return agreements;
}

void Cube(std::vector<float>& roots) {
  const float best = std::ranges::max(roots);
  for (float& root : roots) root = (root / best) * (root / best) * (root / best);
  const float length =
      std::sqrt(std::transform_reduce(roots.begin(), roots.end(), roots.begin(), 0.0));
  for (float& root : roots) root /= length;
}

// Clusters by average linkage.
std::vector<Party> FormParties(const std::vector<Witness>& witnesses,
                               std::vector<std::vector<float>> roots) {
  std::ranges::for_each(roots, Cube);
  const Matrix agreements = Agreements(roots);
  std::vector<Party> parties(witnesses.size());
  for (size_t i = 0; i < parties.size(); ++i) parties[i] = {i};
  const auto link = [&](const Party& one, const Party& other) {
    double sum = 0;
    for (const size_t i : one) {
      for (const size_t j : other) {
        const double unlike = 1 - witnesses[i].by_symptom[witnesses[j].failure];
        sum += agreements[i][j] * (1 - kSymptomShare * unlike);
      }
    }
    return sum / (one.size() * other.size());
  };
  while (true) {
    std::tuple<double, size_t, size_t> closest = {0, 0, 0};
    for (size_t i = 0; i < parties.size(); ++i) {
      for (size_t j = 0; j < i; ++j)
        closest = std::max(closest, {link(parties[i], parties[j]), i, j});
    }
    const auto [strength, later, earlier] = closest;
    if (strength < kSameFault) return parties;
    parties[earlier].insert(parties[earlier].end(), parties[later].begin(), parties[later].end());
    parties.erase(parties.begin() + later);
  }
}

// Each failure goes with the witness that is most like it.
std::vector<FailureGroup> GroupFailures(const Spectrum& spectrum,
                                        const std::vector<Witness>& witnesses,
                                        const std::vector<Party>& parties) {
  std::vector<FailureGroup> groups(parties.size());
  for (const uint32_t failure : spectrum.CoveredFailures()) {
    const auto nearest = std::ranges::max_element(parties, {}, [&](const Party& party) {
      float likeness = 0;
      for (const size_t i : party) likeness = std::max(likeness, witnesses[i].Likeness(failure));
      return likeness;
    });
    groups[nearest - parties.begin()].push_back(failure);
  }
  KeepLargestGroups(groups);
  return groups;
}

// One fault that is reached in several ways looks like several. So a fault joins a larger one whose
// best location all its failures run, if most tests that run that location fail.
std::vector<FailureGroup> JoinExplained(const Spectrum& spectrum,
                                        const std::vector<SuspectedFault>& faults) {
  std::vector<FailureGroup> groups;
  std::vector<uint32_t> causes;
  for (const SuspectedFault& fault : faults) {
    const auto explains = [&](uint32_t block) {
      const auto runs = [&](uint32_t one) { return spectrum.BlocksOfFailure(one).Has(block); };
      return spectrum.blocks()[block].failed > spectrum.blocks()[block].passed &&
             std::ranges::all_of(fault.failures, runs);
    };
    const size_t joined = std::ranges::find_if(causes, explains) - causes.begin();
    if (joined == groups.size()) {
      groups.emplace_back();
      causes.push_back(
          spectrum.BlockOf(std::ranges::max_element(fault.scores) - fault.scores.begin()));
    }
    groups[joined].insert(groups[joined].end(), fault.failures.begin(), fault.failures.end());
    std::ranges::sort(groups[joined]);
  }
  KeepLargestGroups(groups);
  return groups;
}

// If all tests run the same code, the signals that are left would only feign an order.
Diagnosis OneTie(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers) {
  std::vector<double> chances;
  for (const Spectrum::Block& block : spectrum.blocks()) {
    chances.push_back(block.failed > 0 ? 1.0 / block.size : 0);
  }
  Diagnosis diagnosis{.scores = spectrum.PerLocation(chances), .adds_up = true};
  for (const FailureGroup& group : triggers) diagnosis.faults.push_back({group, diagnosis.scores});
  if (triggers.empty()) diagnosis.faults.push_back({spectrum.CoveredFailures(), diagnosis.scores});
  return diagnosis;
}

}  // namespace

Diagnosis LocateByWitnesses(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers,
                            const LocatorWeights& weights) {
  const auto is_run = [](const Spectrum::Block& block) { return block.failed + block.passed > 0; };
  if (!spectrum.CoveredFailures().empty() &&
      std::ranges::count_if(spectrum.blocks(), is_run) == 1) {
    return OneTie(spectrum, triggers);
  }
  const size_t locations = spectrum.locations().size();
  const std::vector<Symptom> symptoms = ReadSymptoms(spectrum);
  const std::vector<Witness> witnesses = ChooseWitnesses(spectrum, symptoms, triggers);
  const CodeMap code(spectrum);
  std::vector<std::vector<float>> roots;
  for (const Witness& witness : witnesses) {
    const Suspects suspects = GatherSignals(spectrum, code, witness, symptoms[witness.failure]);
    roots.push_back(RootChances(suspects, weights, locations));
  }
  const Matrix agreements = Agreements(roots);

  // Witnesses that agree share one vote, so a fault counts once however many tests it fails.
  const auto add_vote = [&](size_t witness, std::vector<double>& scores) {
    double rivals = 0;
    for (const double agreement : agreements[witness]) rivals += std::pow(agreement, 4);
    for (size_t i = 0; i < locations; ++i) {
      scores[i] += static_cast<double>(roots[witness][i]) * roots[witness][i] / rivals;
    }
    return 1 / rivals;
  };
  Diagnosis diagnosis{.scores = std::vector<double>(locations), .adds_up = true};
  for (size_t i = 0; i < witnesses.size(); ++i) add_vote(i, diagnosis.scores);

  const auto faults_of = [&](const std::vector<FailureGroup>& groups) {
    std::vector<SuspectedFault> faults;
    for (const FailureGroup& group : groups) {
      SuspectedFault fault = {group, std::vector<double>(locations)};
      double votes = 0;
      for (size_t i = 0; i < witnesses.size(); ++i) {
        if (Holds(group, witnesses[i].failure)) votes += add_vote(i, fault.scores);
      }
      for (double& score : fault.scores) score = votes > 0 ? score / votes : 0;
      faults.push_back(std::move(fault));
    }
    return faults;
  };
  std::vector<FailureGroup> groups = triggers;
  if (groups.empty()) {
    groups = GroupFailures(spectrum, witnesses, FormParties(witnesses, roots));
    groups = JoinExplained(spectrum, faults_of(groups));
  }
  diagnosis.faults = faults_of(groups);
  return diagnosis;
}

}  // namespace faultgrid
