#include "engine/metafeatures/meta_features.h"

#include <cmath>
#include <map>

#include "tests/engine/metafeatures/plain_neighbour_measures.h"
#include "tests/support/datasets.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;
using ::testing::Pair;

using Values = std::map<std::string, double>;

struct Description {
  Values values;
  // Only those that are not empty.
  std::map<std::string, std::string> notes;
};

// Also checks what must hold of every table.
Description Describe(const Dataset& data, uint64_t seed = 1) {
  Description description;
  for (size_t i = 0; const MetaFeature& feature : Must(ComputeMetaFeatures(data, seed))) {
    EXPECT_EQ(feature.name, MetaFeatureNames()[i++]);
    EXPECT_TRUE(std::isfinite(feature.value)) << feature.name;
    description.values[feature.name] = feature.value;
    if (!feature.note.empty()) description.notes[feature.name] = feature.note;
  }
  EXPECT_EQ(description.values.size(), 22);
  return description;
}

void ExpectValues(const Description& actual, const Values& expected, double tolerance = 1e-8) {
  for (const auto& [name, value] : expected) {
    EXPECT_NEAR(actual.values.at(name), value, tolerance) << name;
  }
}

Dataset WithColumn(const Dataset& data, std::vector<double> values) {
  std::vector<Column> columns(data.columns().begin(), data.columns().end());
  columns.push_back({.name = "extra", .values = std::move(values)});
  return Must(Dataset::Create(columns, {data.labels().begin(), data.labels().end()}, 2));
}

// Whole numbers from 0 to `range` in each column, with a noisy diagonal border between the classes.
Dataset Lattice(size_t rows, size_t columns, uint32_t range, double noise) {
  Random random(rows);
  std::vector<std::vector<double>> values(rows, std::vector<double>(columns));
  std::vector<int> labels;
  for (std::vector<double>& row : values) {
    double sum = 0;
    for (double& value : row) sum += value = random.Below(range + 1);
    labels.push_back((sum > 0.6 * range * columns) != (random.Uniform() < noise));
  }
  values.front().assign(columns, 0);
  values.back().assign(columns, range);
  return DatasetOf(values, labels);
}

TEST(MetaFeatures, SixRowsOnALineWorkedByHand) {
  // Clean rows have mean 2 and variance 14/3; defective ones have mean 7 and variance 26/3.
  // All rows have mean 4.5, and central moments of 77.5/6, 144/6 and 2350.375/6.
  const Description line = Describe(DatasetOf({{0}, {1}, {4}, {5}, {6}, {11}}, {0, 0, 1, 0, 1, 1}));
  const double variance = 77.5 / 6;
  const double box_m = 0.75 * 2 * (std::log(10 / 7.0) + std::log(10 / 13.0));
  ExpectValues(line, {{"rows", 6},
                      {"classes", 2},
                      {"attributes", 1},
                      {"binary_attributes", 0},
                      {"skewness", 144.0 / 6 / std::pow(variance, 1.5)},
                      {"kurtosis", 2350.375 / 6 / (variance * variance) - 3},
                      {"sd_ratio", std::exp(box_m / 4)},
                      {"f1", 25 / (40 / 3.0)},
                      {"f1v", 25 / 10.0},
                      {"f2", 1 / 11.0},
                      {"f3", 4 / 6.0},
                      {"f4", 4 / 6.0},
                      {"n1", 4 / 6.0},
                      {"n2", (1 + 1 + 2 + 4 + 2 + 5) / (4 + 3 + 1 + 1 + 1 + 6.0)},
                      {"n3", 3 / 6.0},
                      // In steps of 0.55 the radii are 6, 4, 0, 0, 0 and 9, so 0 covers 1.
                      {"t1", 5 / 6.0},
                      {"t2", 6}});
}

TEST(MetaFeatures, LinearMeasuresWorkedByHand) {
  // Eighty rows at each end pay for a hard margin, from -1 at x = 0 to 1 at x = 4. The row at 1 is
  // on the wrong side, 1.5 from its target.
  std::vector<std::vector<double>> rows(80, {0});
  std::vector<int> labels(80, kClean);
  rows.resize(160, {4});
  rows.push_back({1});
  labels.resize(161, kDefective);
  ExpectValues(Describe(DatasetOf(rows, labels)), {{"l1", 1.5 / 161}, {"l2", 1.0 / 161}}, 1e-3);
}

TEST(MetaFeatures, MixturesFallBetweenRowsOfTheirClass) {
  // Half of the defective pairs span the line, and half of such a span is nearer to the clean rows
  // in the middle. No plane helps, so it calls all rows clean.
  std::vector<std::vector<double>> rows(1000, {0});
  rows.resize(2000, {2});
  std::vector<int> labels(2000, kDefective);
  rows.resize(5000, {1});
  labels.resize(5000, kClean);
  ExpectValues(Describe(DatasetOf(rows, labels)), {{"n4", 0.125}, {"l3", 0.5}, {"n3", 0}}, 0.01);
}

TEST(MetaFeatures, CollectiveEfficiencyGoesOnWithTheRowsThatAreLeft) {
  // The first column separates three rows, and only then does the second separate one more.
  const Dataset data = DatasetOf({{0, 9}, {1, 0}, {3, 2}, {5, 4}, {3, 2}, {4, 9}, {5, 4}, {7, 0}},
                                 {0, 0, 0, 0, 1, 1, 1, 1});
  ExpectValues(Describe(data), {{"f2", 2 / 7.0}, {"f3", 3 / 8.0}, {"f4", 4 / 8.0}});
}

TEST(MetaFeatures, AgreeWithOtherImplementations) {
  const Description description = Describe(Lattice(150, 4, 1000, 0.1));
  EXPECT_THAT(description.notes, IsEmpty());
  // pymfe 0.4.4, with f1v, f3 and f4 turned round.
  ExpectValues(description,
               {{"skewness", -0.0504323},
                {"kurtosis", -1.2235090},
                {"f1v", 3.5228240},
                {"f2", 0.8014524},
                {"f3", 0.1000000},
                {"f4", 0.2133333},
                {"n1", 0.3466667},
                {"n3", 0.2066667}},
               1e-6);
  // NumPy's least squares and determinants.
  ExpectValues(description, {{"multiple_correlation", 0.1195921}, {"sd_ratio", 1.0104801}}, 1e-6);
  // DCoL, which prints three decimals.
  ExpectValues(description,
               {{"f1", 0.708}, {"l1", 0.696}, {"l2", 0.360}, {"n2", 0.668}, {"t1", 0.993}}, 1e-3);
}

TEST(MetaFeatures, NeighbourMeasuresAgreeWithThePlainDefinitions) {
  // From a few places with many repeats and ties, to rows that are all apart.
  for (const Dataset& data :
       {Lattice(60, 1, 8, 0.3), Lattice(200, 2, 8, 0.2), Lattice(300, 3, 8, 0.05),
        Lattice(250, 2, 1024, 0), Lattice(150, 9, 64, 0.1)}) {
    const PlainNeighbourMeasures plain(data);
    const Values expected = {
        {"n1", plain.N1()}, {"n2", plain.N2()}, {"n3", plain.N3()}, {"t1", plain.T1()}};
    OnEachVectorTarget([&] { ExpectValues(Describe(data), expected); });
  }
}

TEST(MetaFeatures, OnlyMixturesDependOnTheSeed) {
  const Dataset data = Lattice(200, 3, 100, 0.2);
  Values first = Describe(data, 1).values;
  const Description second = Describe(data, 2);
  EXPECT_EQ(first, Describe(data, 1).values);
  EXPECT_NE(first["n4"], second.values.at("n4"));
  first.erase("l3");
  first.erase("n4");
  ExpectValues(second, first, 0);
}

TEST(MetaFeatures, AMissingValueIsTheMeanOfItsClass) {
  const std::vector labels = {0, 0, 0, 0, 1, 1, 1};
  ExpectValues(Describe(DatasetOf({{0}, {0}, {6}, {kMissing}, {5}, {9}, {kMissing}}, labels)),
               Describe(DatasetOf({{0}, {0}, {6}, {2}, {5}, {9}, {7}}, labels)).values);
}

TEST(MetaFeatures, ANominalColumnIsOneAttributeWithoutAnOrder) {
  const auto describe = [](std::vector<double> values) {
    const Column column{"kind", std::move(values), {"a", "b", "c"}};
    return Describe(Must(Dataset::Create({column}, {0, 0, 1, 1, 0, 1}, 2)));
  };
  Values expected = describe({0, 0, 1, 1, 2, 2}).values;
  EXPECT_EQ(expected["attributes"], 1);
  std::erase_if(expected,
                [](const auto& entry) { return entry.first == "l3" || entry.first == "n4"; });
  ExpectValues(describe({2, 2, 0, 0, 1, 1}), expected, 1e-3);
}

TEST(MetaFeatures, EmptyAndConstantColumnsAreOnlyCounted) {
  const Dataset data = Lattice(240, 5, 20, 0.2);
  Values expected = Describe(data).values;
  expected["attributes"] = 6;
  expected["t2"] = 40;
  expected.erase("l3");
  expected.erase("n4");
  for (const double value : {kMissing, 0.1}) {
    const Description wider = Describe(WithColumn(data, std::vector(data.rows(), value)));
    ExpectValues(wider, expected, 1e-6);
    EXPECT_THAT(wider.notes, ElementsAre(Pair("sd_ratio", HasSubstr("used 5 of 6"))));
  }
}

TEST(MetaFeatures, ADuplicatedColumnIsPerfectlyCorrelatedAndAddsNoDirection) {
  const Dataset data = RandomDataset({.numeric_columns = 1});
  const Values alone = Describe(data).values;
  ExpectValues(
      Describe(WithColumn(data, data.columns()[0].values)),
      {{"multiple_correlation", 1}, {"f1v", alone.at("f1v")}, {"sd_ratio", alone.at("sd_ratio")}});
}

TEST(MetaFeatures, EqualRowsWithOppositeLabelsGiveStatedFallbacks) {
  const Description twins = Describe(DatasetOf({{1, 2}, {1, 2}, {3, 5}, {3, 5}}, {0, 1, 0, 1}));
  ExpectValues(twins,
               {{"binary_attributes", 2}, {"f1", 0}, {"n1", 1}, {"n2", 1}, {"n3", 1}, {"t1", 1}});
  EXPECT_THAT(twins.notes, ElementsAre(Key("n2"), Key("sd_ratio"), Key("t1")));

  EXPECT_THAT(Describe(DatasetOf({{1}, {1}, {1}, {1}}, {0, 1, 0, 1})).notes,
              ElementsAre(Key("f1"), Key("f2"), Key("kurtosis"), Key("multiple_correlation"),
                          Key("n2"), Key("sd_ratio"), Key("skewness"), Key("t1")));
}

TEST(MetaFeatures, AColumnThatCopiesTheLabelIsPointedOut) {
  const Dataset data = RandomDataset({});
  const Description leaked =
      Describe(WithColumn(data, {data.labels().begin(), data.labels().end()}));
  ExpectValues(leaked, {{"f3", 1}, {"f4", 1}});
  EXPECT_THAT(leaked.notes.at("f1"), HasSubstr("separates the classes"));
  EXPECT_THAT(leaked.notes.at("f1v"), HasSubstr("separates the classes"));
}

TEST(MetaFeatures, AClassOfOneRowSaysWhatWasUsed) {
  const Description lone = Describe(DatasetOf({{0, 1}, {1, 3}, {2, 2}, {4, 4}}, {0, 0, 0, 1}));
  EXPECT_THAT(lone.notes,
              AllOf(ElementsAre(Key("f1v"), Key("l3"), Key("n2"), Key("n4"), Key("sd_ratio")),
                    Each(Pair(testing::_, HasSubstr("; used ")))));
}

TEST(MetaFeatures, AreFiniteOnTinyTablesOfExtremeValues) {
  const std::vector<double> extremes = {kMissing, 0, 1, 5e-324, 1e-160, 1e160, -1.7e308, 1.7e308};
  Random random(1);
  for (int table = 0; table < 300; ++table) {
    std::vector<std::vector<double>> rows(2 + random.Below(8), std::vector<double>(1 + table % 3));
    std::vector<int> labels = {kClean, kDefective};
    while (labels.size() < rows.size()) labels.push_back(static_cast<int>(random.Below(2)));
    for (std::vector<double>& row : rows) {
      for (double& value : row) value = extremes[random.Below(extremes.size())];
    }
    Describe(DatasetOf(rows, labels));
  }
}

TEST(MetaFeatures, RefuseOneClassOrThree) {
  EXPECT_THAT(ErrorOf(ComputeMetaFeatures(DatasetOf({{1}, {2}}, {0, 0}), 1)),
              HasSubstr("no defective row"));
  EXPECT_THAT(ErrorOf(ComputeMetaFeatures(DatasetOf({{1}, {2}}, {1, 1}), 1)),
              HasSubstr("no clean row"));
  EXPECT_THAT(ErrorOf(ComputeMetaFeatures(RandomDataset({.classes = 3}), 1)),
              HasSubstr("two classes"));
}

TEST(MetaFeatures, LargeTablesAreExactUpToTheStatedSizeAndThenSaySo) {
  EXPECT_THAT(Describe(Lattice(20'000, 2, 1 << 20, 0.1)).notes, IsEmpty());
  EXPECT_THAT(Describe(Lattice(60'000, 2, 30, 0.1)).notes, IsEmpty());

  const Description sampled = Describe(Lattice(200'000, 2, 1 << 20, 0.1));
  EXPECT_THAT(sampled.notes,
              AllOf(ElementsAre(Key("n1"), Key("n2"), Key("n3"), Key("n4"), Key("t1")),
                    Each(Pair(testing::_, "sampled 50000 of 200000 rows"))));
  // A row and its neighbour disagree if just one of them has a flipped label.
  ExpectValues(sampled, {{"rows", 200'000}, {"n3", 2 * 0.1 * 0.9}}, 0.01);
}

TEST(MetaFeatures, ChangeOnlyWithTheirVersion) {
  const Dataset data =
      RandomDataset({.nominal_columns = 1, .missing_share = 0.05, .repeated_share = 0.3});
  EXPECT_EQ(kMetaFeaturesVersion, "1");
  ExpectValues(Describe(data),
               {{"skewness", 0.3357136},
                {"kurtosis", -0.8293467},
                {"multiple_correlation", 0.7498725},
                {"sd_ratio", 1.055402},
                {"f1", 1.597233},
                {"f1v", 10.135367},
                {"f2", 0.0909567},
                {"f3", 0.4416667},
                {"f4", 0.6916667},
                {"l1", 0.4847884},
                {"l2", 0.1166667},
                {"l3", 0.07083333},
                {"n1", 0.1416667},
                {"n2", 0.3562475},
                {"n3", 0.06666667},
                {"n4", 0.1416667},
                {"t1", 1}},
               1e-6);
}

}  // namespace
}  // namespace faultgrid
