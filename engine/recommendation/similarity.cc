#include "engine/recommendation/similarity.h"

#include <algorithm>
#include <cmath>

namespace faultgrid {

Similarity::Similarity(std::span<const MetaExample> known) : known_(known) {
  const size_t features = known.front().features.size();
  for (size_t j = 0; j < features; ++j) {
    const auto feature = [j](const MetaExample& example) { return example.features[j]; };
    const auto [lowest, highest] = std::ranges::minmax_element(known, {}, feature);
    const double range = feature(*highest) - feature(*lowest);
    weights_.push_back(range > 0 ? 1 / range / features : 0);
  }
}

std::vector<Similarity::Neighbour> Similarity::Nearest(const TableFeatures& features,
                                                       size_t count) const {
  std::vector<Neighbour> neighbours(known_.size());
  for (size_t i = 0; i < known_.size(); ++i) {
    neighbours[i] = {i, Distance(features, known_[i].features)};
  }
  std::ranges::stable_sort(neighbours, {}, &Neighbour::distance);
  neighbours.resize(std::min(count, neighbours.size()));
  return neighbours;
}

bool Similarity::IsUnlikeAll(const TableFeatures& features,
                             std::span<const std::string> families) const {
  constexpr size_t kMostTablesAsked = 200;
  const double distance = Nearest(features, 1).front().distance;
  size_t asked = 0;
  size_t as_lonely = 0;
  for (size_t i = 0; i < known_.size(); i += 1 + known_.size() / kMostTablesAsked, ++asked) {
    as_lonely += std::ranges::none_of(known_, [&](const MetaExample& other) {
      return families[&other - known_.data()] != families[i] &&
             Distance(known_[i].features, other.features) < distance;
    });
  }
  return as_lonely * 20 < asked;
}

double Similarity::Distance(const TableFeatures& a, const TableFeatures& b) const {
  double distance = 0;
  for (size_t j = 0; j < weights_.size(); ++j) distance += weights_[j] * std::abs(a[j] - b[j]);
  return distance;
}

}  // namespace faultgrid
