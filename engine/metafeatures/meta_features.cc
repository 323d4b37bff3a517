#include "engine/metafeatures/meta_features.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "engine/metafeatures/linear_measures.h"
#include "engine/metafeatures/moment_measures.h"
#include "engine/metafeatures/neighbour_measures.h"
#include "engine/metafeatures/overlap_measures.h"
#include "engine/metafeatures/points.h"

namespace faultgrid {
namespace {

constexpr auto kNames = std::to_array<absl::string_view>({"rows",
                                                          "classes",
                                                          "attributes",
                                                          "binary_attributes",
                                                          "skewness",
                                                          "kurtosis",
                                                          "multiple_correlation",
                                                          "sd_ratio",
                                                          "f1",
                                                          "f1v",
                                                          "f2",
                                                          "f3",
                                                          "f4",
                                                          "l1",
                                                          "l2",
                                                          "l3",
                                                          "n1",
                                                          "n2",
                                                          "n3",
                                                          "n4",
                                                          "t1",
                                                          "t2"});

// Neighbour searches take quadratic time at worst, so a table with more points is sampled for them.
constexpr size_t kMostExactPoints = 50'000;

enum Part { kMixtures, kSample };

// kMostExactPoints rising rows, with the classes in proportion but neither left out.
std::vector<Row> SampleRows(const Dataset& data, const Points& points, uint64_t seed) {
  const double defective_share = points.class_rows[kDefective] / points.rows();
  std::array<size_t, 2> wanted{};
  wanted[kDefective] =
      std::clamp<size_t>(std::lround(defective_share * kMostExactPoints), 1, kMostExactPoints - 1);
  wanted[kClean] = kMostExactPoints - wanted[kDefective];

  Random random(seed);
  std::array<size_t, 2> unseen = points.class_rows;
  std::vector<Row> sample;
  for (Row row = 0; row < data.rows(); ++row) {
    const int label = data.labels()[row];
    if (random.Below(unseen[label]--) >= wanted[label]) continue;
    sample.push_back(row);
    --wanted[label];
  }
  return sample;
}

NeighbourMeasures MeasureAllOrSample(const Dataset& data, const Points& points, uint64_t seed) {
  if (points.all.size() <= kMostExactPoints) {
    return MeasureNeighbourhoods(points, SeedOfPart(seed, kMixtures));
  }
  const std::vector<Row> sample = SampleRows(data, points, SeedOfPart(seed, kSample));
  NeighbourMeasures measures =
      MeasureNeighbourhoods(MakePoints(data, sample), SeedOfPart(seed, kMixtures));
  auto& [n1, n2, n3, n4, t1] = measures;
  for (Measured* measured : {&n1, &n2, &n3, &n4, &t1}) {
    absl::StrAppend(&measured->note, measured->note.empty() ? "" : "; ", "sampled ", sample.size(),
                    " of ", data.rows(), " rows");
  }
  return measures;
}

double BinaryAttributes(const Dataset& data) {
  double count = 0;
  for (size_t j = 0; j < data.columns().size(); ++j) count += data.ranked(j).levels.size() == 2;
  return count;
}

}  // namespace

std::span<const absl::string_view> MetaFeatureNames() { return kNames; }

absl::StatusOr<std::vector<MetaFeature>> ComputeMetaFeatures(const Dataset& data, uint64_t seed) {
  if (data.classes() != 2) {
    return absl::InvalidArgumentError(
        absl::StrCat("meta-features need two classes, and this table has ", data.classes()));
  }
  for (const int label : {kClean, kDefective}) {
    if (std::ranges::count(data.labels(), label) > 0) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("meta-features compare clean and defective rows, and this table has no ",
                     label == kClean ? "clean" : "defective", " row"));
  }

  const Points points = MakePoints(data, data.AllRows());
  const Measured rows{points.rows()};
  const Measured classes{2};
  const Measured attributes{static_cast<double>(data.columns().size())};
  const Measured binary_attributes{BinaryAttributes(data)};
  const auto [skewness, kurtosis, multiple_correlation, sd_ratio, f1, f1v] = MeasureMoments(points);
  const auto [f2, f3, f4] = MeasureOverlap(points);
  const auto [l1, l2, l3] = MeasureLinearity(points, SeedOfPart(seed, kMixtures));
  const auto [n1, n2, n3, n4, t1] = MeasureAllOrSample(data, points, seed);
  const Measured t2{rows.value / attributes.value};
  const auto measures = std::array{rows,
                                   classes,
                                   attributes,
                                   binary_attributes,
                                   skewness,
                                   kurtosis,
                                   multiple_correlation,
                                   sd_ratio,
                                   f1,
                                   f1v,
                                   f2,
                                   f3,
                                   f4,
                                   l1,
                                   l2,
                                   l3,
                                   n1,
                                   n2,
                                   n3,
                                   n4,
                                   t1,
                                   t2};
  static_assert(measures.size() == kNames.size());

  std::vector<MetaFeature> features;
  features.reserve(kNames.size());
  for (size_t i = 0; i < kNames.size(); ++i) {
    features.push_back({std::string(kNames[i]), measures[i].value, measures[i].note});
  }
  return features;
}

double MetaFeatureSeconds(const TableShape& shape) {
  const auto columns = static_cast<double>(shape.columns);
  const auto cells = static_cast<double>(shape.distinct_rows) * columns;
  const auto searches = static_cast<double>(2 * shape.rows + 4 * shape.distinct_rows);
  return 1e-9 * std::pow(columns, 3) + 5e-8 * cells + 3e-9 * searches * std::sqrt(cells);
}

}  // namespace faultgrid
