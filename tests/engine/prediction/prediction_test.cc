#include <numeric>

#include "absl/strings/str_cat.h"
#include "engine/evaluation/measures.h"
#include "engine/numeric/logistic_regression.h"
#include "engine/prediction/effort.h"
#include "engine/prediction/module_names.h"
#include "engine/prediction/risk_model.h"
#include "engine/prediction/size.h"
#include "engine/prediction/version.h"
#include "engine/statistics/auc_interval.h"
#include "tests/support/datasets.h"

namespace faultgrid {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pointwise;
using Numbers = std::vector<double>;

TEST(Effort, MatchesACaseWorkedByHand) {
  // 20% of the lines are the clean module's 10 and a quarter of the next one's 40.
  const EffortMeasures effort =
      MeasureEffort(Numbers{3, 2, 1}, Numbers{10, 40, 50}, Numbers{0, 3, 1});
  EXPECT_DOUBLE_EQ(effort.defects_found, 0.25 * 3 / 4);
  EXPECT_DOUBLE_EQ(effort.false_alarms, 1);
  // The areas are 0.5875 for this order, 0.6875 for the best and 0.3125 for the worst.
  EXPECT_NEAR(effort.popt, (0.5875 - 0.3125) / (0.6875 - 0.3125), 1e-12);
}

TEST(Effort, GivesNothingForTheOrderOfTiedModules) {
  for (const Numbers& defects : {Numbers{1, 0, 0}, Numbers{0, 0, 1}}) {
    const EffortMeasures effort = MeasureEffort(Numbers{1, 1, 1}, Numbers{5, 5, 5}, defects);
    EXPECT_DOUBLE_EQ(effort.defects_found, kReviewBudget);
    EXPECT_DOUBLE_EQ(effort.false_alarms, 1);
  }
}

TEST(SizeBaselines, OneMovesTheLargestFifthOfTheCodeLast) {
  const Numbers sizes = {19, 18, 17, 16, 15, 10, 5};
  EXPECT_THAT(BaselineScores(SizeBaseline::kOne, sizes), ElementsAre(-19, 18, 17, 16, 15, 10, 5));
}

TEST(AucInterval, MatchesDeLongByHand) {
  // Defective rows beat 1/2 and 1 of the clean ones, and clean rows lose to 1 and 1/2 of them. Each
  // pair has the variance 1/8, so the AUC has 1/8 / 2 + 1/8 / 2.
  const Estimate auc =
      EstimateAucLead(Numbers{1, 2, 3, 4}, Numbers{0, 0, 0, 0}, std::vector{0, 1, 0, 1});
  EXPECT_DOUBLE_EQ(auc.value, 0.25);
  EXPECT_NEAR(auc.value - auc.low, 1.96 * std::sqrt(0.125), 1e-3);
}

TEST(Logistic, RecoversTheOddsOfTwoGroups) {
  Matrix points(2, 2);
  points[0][1] = points[1][0] = points[1][1] = 1;
  const std::vector<Prior> flat(2, {.precision = 1e-9});
  EXPECT_THAT(FitLogistic(points, std::vector<Trials>{{10, 100}, {75, 100}}, flat),
              ElementsAre(DoubleNear(std::log(27), 1e-4), DoubleNear(std::log(1.0 / 9), 1e-4)));
}

TEST(ModuleNames, HaveTheirPackagesAndWordsAsTraits) {
  EXPECT_THAT(TraitsOfName("org.net.parseHTTPHeader$1"),
              ElementsAre("org.", "org.net.", "parse", "http", "header"));
  EXPECT_THAT(TraitsOfName("src/v1.2/io_io.cc"), ElementsAre("src/", "src/v1.2/", "io", "cc"));
  EXPECT_THAT(TraitsOfName("net::Socket"), ElementsAre("net::", "socket"));
  EXPECT_THAT(TraitsOfName("1234"), IsEmpty());
}

// A table whose metrics are noise, and names that say `package_of` each row.
struct NamedNoise {
  template <typename PackageOf>
  explicit NamedNoise(PackageOf package_of) {
    Random random(1);
    for (int row = 0; row < 200; ++row) {
      rows.push_back({random.Uniform(), random.Uniform()});
      labels.push_back(random.Uniform() < 0.3);
      modules.push_back(absl::StrCat("app.", package_of(row, labels.back()), ".M", row));
    }
  }

  double OutOfFoldAuc() const {
    const auto learner = Must(ParseLearner("auto:trees=20")).Make();
    return Auc(
        Must(CrossValidateWithNames(DatasetOf(rows, labels), modules, *learner, {}, 0, 10)).risks,
        labels);
  }

  std::vector<Numbers> rows;
  std::vector<int> labels;
  std::vector<std::string> modules;
};

TEST(NameEffects, FindThePackageThatHoldsTheDefects) {
  EXPECT_GT(NamedNoise([](int, int label) { return label ? "core" : "util"; }).OutOfFoldAuc(),
            0.95);
}

TEST(NameEffects, LeakNoLabelOfARowToItself) {
  EXPECT_LT(NamedNoise([](int row, int) { return row; }).OutOfFoldAuc(), 0.6);
}

EarlierRelease ReleaseOf(const Dataset& data) {
  EarlierRelease release{.columns = {data.columns().begin(), data.columns().end()}};
  for (Row row = 0; row < data.rows(); ++row) {
    release.modules.push_back(absl::StrCat("old.M", row));
    release.defects.push_back(data.labels()[row] * 2);
  }
  return release;
}

TEST(TraceModules, FindsKeptMovedAndNewModules) {
  const EarlierRelease earlier = ReleaseOf(RandomDataset({}));
  EarlierRelease later = earlier;
  later.modules[1] = "moved.M1";
  later.modules[2] = "old.Added";
  later.columns[0].values[3] += 1;
  const auto history = TraceModules(earlier, later.modules, later.columns);
  ASSERT_EQ(history.size(), later.modules.size());
  EXPECT_EQ(history[0].changed_share, 0);
  EXPECT_EQ(history[1].earlier_row, 1);
  EXPECT_EQ(history[2].earlier_row, std::nullopt);
  EXPECT_EQ(history[3].changed_share, 0.2);
  EXPECT_EQ(history[3].earlier_defects, earlier.defects[3]);
}

TEST(TraceModules, TakesNeitherAnExtensionNorACommonNameForAMove) {
  EarlierRelease earlier = ReleaseOf(RandomDataset({}));
  EarlierRelease later = earlier;
  later.columns[0].values[9] += 1;
  earlier.modules[0] = "gone.c";
  later.modules[0] = "added.c";
  earlier.modules[1] = "gone/index.js";
  later.modules[1] = "a/index.js";
  later.modules[2] = "b/index.js";
  const auto history = TraceModules(earlier, later.modules, later.columns);
  for (const Row row : {0, 1, 2}) EXPECT_EQ(history.at(row).earlier_row, std::nullopt);
}

TEST(TraceModules, SeesNoReleaseInTheSameTableOrInMereRowNumbers) {
  const EarlierRelease earlier = ReleaseOf(RandomDataset({}));
  EXPECT_THAT(TraceModules(earlier, earlier.modules, earlier.columns), IsEmpty());
  EXPECT_THAT(TraceModules(earlier, earlier.modules, RandomDataset({.seed = 2}).columns()),
              IsEmpty());
}

TEST(SignalWeights, GoToTheSignalThatTellsAndKeepTheMeanRisk) {
  constexpr size_t kTelling = 4;
  Random random(1);
  LabelledRelease release{.signals = Matrix(500, kSignalNames.size())};
  for (size_t row = 0; row < 500; ++row) {
    for (double& signal : release.signals[row]) signal = 6 * random.Uniform();
    release.defects.push_back(release.signals[row][kTelling] + random.Uniform() > 5);
  }
  const SignalWeights weights = FitSignalWeights(std::vector{release});
  for (size_t j = 0; j < weights.size(); ++j) EXPECT_EQ(weights[j] > 1, j == kTelling) << j;
  const Numbers risks = WeighSignals(release.signals, weights, 0.1);
  EXPECT_NEAR(std::reduce(risks.begin(), risks.end()) / 500, 0.1, 1e-4);
}

TEST(RiskModel, BlamesTheMetricThatMatters) {
  Random random(1);
  std::vector<Numbers> rows;
  std::vector<int> labels;
  for (int row = 0; row < 300; ++row) {
    rows.push_back({random.Uniform(), random.Uniform(), random.Uniform()});
    labels.push_back(rows.back()[1] > 0.7);
  }
  const Dataset data = DatasetOf(rows, labels);
  for (const char* method : {"auto", "rf", "nb"}) {
    const RiskModel model = Must(RiskModel::Train(Must(ParseLearner(method)), data, {}, 1));
    const std::vector<Reasons> reasons = Must(model.Explain(data.columns()));
    for (Row row = 0; row < data.rows(); ++row) {
      if (rows[row][1] > 0.8) {
        EXPECT_EQ(reasons[row].at(0), 1) << method << " " << row;
      }
    }
  }
}

TEST(RiskModel, KeepsWhatItLearnedOfTheMetricsOnALaterRelease) {
  // Of ten metrics only the first matters, and less of it is worse.
  Random random(1);
  std::vector<Numbers> rows(300, Numbers(10));
  const auto release = [&](size_t changed_columns) {
    std::vector<int> labels;
    for (Numbers& row : rows) {
      std::generate_n(row.begin(), changed_columns, [&] { return random.Uniform(); });
      labels.push_back(row[0] < 0.3);
    }
    return DatasetOf(rows, labels);
  };
  const Dataset data = release(10);
  const Dataset later = release(3);
  const EarlierRelease earlier = ReleaseOf(data);
  const RiskModel model = Must(
      RiskModel::Train(Must(ParseLearner("auto")), data, {earlier.modules, earlier.defects}, 1));
  const Scores scores = Must(model.Score(later.columns(), earlier.modules));
  ASSERT_FALSE(scores.history.empty());
  EXPECT_GT(Auc(scores.risks, later.labels()), 0.9);
}

// Stored results are reused while the version stands, so the outputs must stand too.
TEST(RiskModel, KeepsItsOutputsUntilItsVersionChanges) {
  const Dataset data = RandomDataset({});
  EarlierRelease earlier = ReleaseOf(data);
  for (size_t row = 0; row < 30; ++row) earlier.modules[row].insert(0, "first.");
  EarlierRelease later = earlier;
  later.columns[0].values[0] += 9;
  later.modules[1] = "Added";
  const RiskModel model = Must(
      RiskModel::Train(Must(ParseLearner("auto")), data, {earlier.modules, earlier.defects, 0}, 1));
  ASSERT_EQ(kPredictionVersion, "1") << "record the new version";
  EXPECT_THAT(Numbers({Must(model.Score(earlier.columns, earlier.modules)).risks[0],
                       Must(model.Score(later.columns, later.modules)).risks[0],
                       Must(model.Score(later.columns, later.modules)).risks[1]}),
              Pointwise(DoubleNear(1e-4), Numbers{0.927986, 0.866965, 0.543453}));
}

TEST(RiskModel, SurvivesDamagedBytes) {
  const Dataset data = RandomDataset({.rows = 20, .nominal_columns = 1});
  const EarlierRelease earlier = ReleaseOf(data);
  EarlierRelease later = earlier;
  later.columns[0].values[0] += 1;
  const std::string bytes = Must(Must(RiskModel::Train(Must(ParseLearner("auto:trees=10")), data,
                                                       {earlier.modules, earlier.defects, 0}, 1))
                                     .Save());
  ASSERT_FALSE(
      Must(Must(RiskModel::Load(bytes)).Score(later.columns, later.modules)).history.empty());
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string damaged = bytes;
    damaged[random.Below(bytes.size())] = static_cast<char>(random.Next());
    const absl::StatusOr<RiskModel> model = RiskModel::Load(damaged);
    absl::Status status =
        model.ok() ? model->CheckFits(later.columns, later.modules) : model.status();
    if (status.ok()) status = model->Score(later.columns, later.modules).status();
    if (status.ok()) status = model->Explain(later.columns).status();
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << status;
  }
}

}  // namespace
}  // namespace faultgrid
