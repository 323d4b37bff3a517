#include "engine/statistics/auc_interval.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/data/dataset.h"

namespace faultgrid {
namespace {

constexpr double kNormalQuantile = 1.959964;

// Per class and row, the share of the other class against which the row is in the right order. The
// mean over either class is the AUC.
using Placements = std::array<std::vector<double>, 2>;

Placements Place(std::span<const double> scores, std::span<const int> labels) {
  Placements placements;
  for (size_t row = 0; row < scores.size(); ++row) placements[labels[row]].push_back(scores[row]);
  Placements sorted = placements;
  for (std::vector<double>& of_class : sorted) std::ranges::sort(of_class);
  for (const int label : {kClean, kDefective}) {
    const std::vector<double>& others = sorted[1 - label];
    for (double& value : placements[label]) {
      const auto ties = std::ranges::equal_range(others, value);
      const double below = (ties.begin() - others.begin() + ties.size() / 2.0) / others.size();
      value = label == kDefective ? below : 1 - below;
    }
  }
  return placements;
}

Estimate Summarise(const Placements& placements, double min, double max) {
  double mean = 0;
  double variance = 0;
  for (const std::vector<double>& values : placements) {
    if (values.empty()) return {kMissing, kMissing, kMissing};
    const double count = values.size();
    mean = std::reduce(values.begin(), values.end()) / count;
    for (const double value : values) variance += std::pow(value - mean, 2) / (count - 1) / count;
  }
  if (placements[kClean].size() < 2 || placements[kDefective].size() < 2) {
    return {mean, kMissing, kMissing};
  }
  const double margin = kNormalQuantile * std::sqrt(variance);
  return {mean, std::max(min, mean - margin), std::min(max, mean + margin)};
}

}  // namespace

Estimate EstimateAuc(std::span<const double> scores, std::span<const int> labels) {
  return Summarise(Place(scores, labels), 0, 1);
}

Estimate EstimateAucLead(std::span<const double> scores, std::span<const double> rival,
                         std::span<const int> labels) {
  Placements leads = Place(scores, labels);
  const Placements rivals = Place(rival, labels);
  for (const int label : {kClean, kDefective}) {
    std::ranges::transform(leads[label], rivals[label], leads[label].begin(), std::minus());
  }
  return Summarise(leads, -1, 1);
}

}  // namespace faultgrid
