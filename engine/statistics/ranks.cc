#include "engine/statistics/ranks.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace faultgrid {
namespace {

bool Tied(double higher, double lower) {
  constexpr double kNoise = 1e-12;
  return higher == lower || higher - lower < kNoise * std::max(1.0, std::abs(higher));
}

}  // namespace

std::vector<double> RanksFromBest(std::span<const double> scores) {
  const auto score = [&](size_t i) {
    return std::isnan(scores[i]) ? -std::numeric_limits<double>::infinity() : scores[i];
  };
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), score);

  std::vector<double> ranks(scores.size());
  for (size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && Tied(score(order[first]), score(order[end]))) ++end;
    const double mean_rank = static_cast<double>(first + 1 + end) / 2;
    for (size_t i = first; i < end; ++i) ranks[order[i]] = mean_rank;
  }
  return ranks;
}

double Spearman(std::span<const double> ranks, std::span<const double> other_ranks) {
  const double middle = static_cast<double>(ranks.size() + 1) / 2;
  const auto products = [middle](std::span<const double> a, std::span<const double> b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - middle) * (b[i] - middle);
    return sum;
  };
  const double scale = std::sqrt(products(ranks, ranks) * products(other_ranks, other_ranks));
  return scale > 0 ? products(ranks, other_ranks) / scale : 0;
}

}  // namespace faultgrid
