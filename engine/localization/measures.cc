#include "engine/localization/measures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/localization/bit_set.h"
#include "engine/localization/symptoms.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {
namespace {

// The paper's mark for a useful ranking: the golden section.
constexpr double kUsefulXi = 0.618;
// Later positions weigh less than a millionth.
constexpr size_t kHeadLength = 20;

double RankOf(const KnownFault& fault, const std::vector<double>& ranks) {
  return ranks[std::ranges::min(fault.locations, {}, [&](uint32_t one) { return ranks[one]; })];
}

double Xi(double rank, size_t locations) {
  return locations > 1 ? (locations - rank) / (locations - 1) : 1;
}

// The fault-free locations above a rank, and half of those at it.
double Wasted(double rank, const std::vector<double>& ranks, const BitSet& faulty) {
  double wasted = 0;
  for (size_t i = 0; i < ranks.size(); ++i) {
    if (!faulty.Has(i) && ranks[i] <= rank) wasted += ranks[i] < rank ? 1 : 0.5;
  }
  return wasted;
}

// Dice's coefficient of the two sets of failures.
double Overlap(const KnownFault& known, const SuspectedFault& suspected) {
  const double shared = SharedCount(known.triggers, suspected.failures);
  return shared > 0 ? 2 * shared / (known.triggers.size() + suspected.failures.size()) : 0;
}

template <typename Value>
double MeanOver(const std::vector<KnownFault>& faults, Value value) {
  double sum = 0;
  for (const KnownFault& fault : faults) sum += value(fault);
  return sum / faults.size();
}

}  // namespace

std::vector<std::pair<std::string, double>> JudgeDiagnosis(const Diagnosis& diagnosis,
                                                           const std::vector<KnownFault>& faults) {
  const std::vector<double> ranks = RanksFromBest(diagnosis.scores);
  BitSet faulty(ranks.size());
  std::vector<double> found_at;
  for (const KnownFault& fault : faults) {
    for (const uint32_t location : fault.locations) faulty.Add(location);
    found_at.push_back(RankOf(fault, ranks));
  }
  const auto share_within = [&](double top) {
    return MeanOver(faults, [&](const KnownFault& one) { return RankOf(one, ranks) <= top; });
  };
  const double xi =
      MeanOver(faults, [&](const KnownFault& one) { return Xi(RankOf(one, ranks), ranks.size()); });
  std::vector<std::pair<std::string, double>> measures = {
      {"xi", xi},
      {"beta", xi - kUsefulXi},
      {"wasted_first", Wasted(std::ranges::min(found_at), ranks, faulty)},
      {"wasted_last", Wasted(std::ranges::max(found_at), ranks, faulty)},
      {"top5", share_within(5)},
      {"top10", share_within(10)}};
  const auto lacks_triggers = [](const KnownFault& one) { return one.triggers.empty(); };
  if (diagnosis.faults.empty() || std::ranges::any_of(faults, lacks_triggers)) return measures;

  const auto match = [&](const KnownFault& known) -> const SuspectedFault& {
    return *std::ranges::max_element(
        diagnosis.faults, {}, [&](const SuspectedFault& one) { return Overlap(known, one); });
  };
  measures.emplace_back("own_xi", MeanOver(faults, [&](const KnownFault& one) {
                          return Xi(RankOf(one, RanksFromBest(match(one).scores)), ranks.size());
                        }));
  measures.emplace_back("grouping", MeanOver(faults, [&](const KnownFault& one) {
                          return Overlap(one, match(one));
                        }));
  measures.emplace_back("right_count", diagnosis.faults.size() == faults.size() ? 1 : 0);
  return measures;
}

std::vector<uint32_t> HeadOfRanking(const std::vector<double>& scores) {
  std::vector<uint32_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  const size_t length = std::min(kHeadLength, order.size());
  std::ranges::partial_sort(order, order.begin() + length, {},
                            [&](uint32_t one) { return std::pair(-scores[one], one); });
  order.resize(length);
  return order;
}

double RankingSimilarity(absl::Span<const uint32_t> one, absl::Span<const uint32_t> other) {
  double same = 0;
  double all = 0;
  for (size_t i = 0; i < std::min(one.size(), other.size()); ++i) {
    const double weight = std::ldexp(1, -static_cast<int>(i));
    all += weight;
    if (one[i] == other[i]) same += weight;
  }
  return all > 0 ? same / all : 1;
}

}  // namespace faultgrid
