#include "engine/learners/blend/normal_scores.h"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace faultgrid {
namespace {

// std::lower_bound without its branches, which would be mispredicted half of the time.
size_t CountBelow(std::span<const double> rising, double value) {
  size_t first = 0;
  for (size_t left = rising.size(); left > 0; left /= 2) {
    first += (rising[first + left / 2] < value) * (left - left / 2);
  }
  return first;
}

// The code of the value that has this share of all values below it.
uint8_t CodeOfShare(double share) {
  static const std::array<double, 255> kBorders = [] {
    std::array<double, 255> borders;
    for (size_t code = 0; code < borders.size(); ++code) {
      const double score = std::midpoint(ScoreOfCode(code), ScoreOfCode(code + 1));
      borders[code] = std::erfc(-score / std::numbers::sqrt2) / 2;
    }
    return borders;
  }();
  return CountBelow(kBorders, share);
}

// One feature at a time keeps memory small on tables with many categories.
std::vector<double> ValuesOf(Feature feature, std::span<const Column> columns,
                             std::span<const Row> rows) {
  feature.if_missing = kMissing;
  const Matrix points = Encode({feature}, columns, rows);
  std::vector<double> values(rows.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = points[i][0];
  return values;
}

}  // namespace

NormalScores::NormalScores(std::span<const Column> columns, std::span<const Row> rows)
    : encoding_(FitEncoding(columns, rows, Scaling::kUnit)) {
  for (const Feature& feature : encoding_) {
    scales_.push_back(ScaleOf(ValuesOf(feature, columns, rows)));
  }
}

NormalScores::Scale NormalScores::ScaleOf(std::vector<double> values) {
  std::erase_if(values, IsMissing);
  if (values.empty()) return {.codes = {kMiddleCode}};
  boost::sort::pdqsort_branchless(values.begin(), values.end());
  Scale scale;
  for (size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[end] == values[first]) ++end;
    const uint8_t code = CodeOfShare((first + end) / (2.0 * values.size()));
    if (first > 0 && code == scale.codes.back()) continue;
    if (first > 0) scale.steps.push_back(std::midpoint(values[first - 1], values[first]));
    scale.codes.push_back(code);
  }
  return scale;
}

Codes NormalScores::Apply(std::span<const Column> columns, std::span<const Row> rows) const {
  Codes codes(rows.size(), width());
  for (size_t j = 0; j < width(); ++j) {
    const Scale& scale = scales_[j];
    const std::vector<double> values = ValuesOf(encoding_[j], columns, rows);
    for (size_t i = 0; i < values.size(); ++i) {
      codes[i][j] =
          IsMissing(values[i]) ? kMiddleCode : scale.codes[CountBelow(scale.steps, values[i])];
    }
  }
  return codes;
}

bool NormalScores::Fit(std::span<const Column> columns) const {
  return Encodes(encoding_, columns) && scales_.size() == width() &&
         std::ranges::all_of(scales_, [](const Scale& scale) {
           return scale.codes.size() == scale.steps.size() + 1;
         });
}

}  // namespace faultgrid
