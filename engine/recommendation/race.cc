#include "engine/recommendation/race.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {
namespace {

// In the seconds that learners estimate for themselves.
constexpr double kCourseBudget = 0.18;
constexpr double kRepeatBudgetEach = 0.012;
constexpr double kSecondRoundBudget = 0.07;
constexpr int kMostFirstRoundRepeats = 5;
constexpr int kMostRepeats = 10;
constexpr int kFullFolds = 10;
constexpr size_t kFewestRows = 200;

// Effort that changes a score little, and is given up first.
struct Saving {
  const char* kind;
  const char* parameter;
  double value;
};
constexpr std::array kSavings = {Saving{"xgb", "rounds", 25}, Saving{"mlp", "epochs", 250},
                                 Saving{"rf", "trees", 50}};

// How far another seed moves a score: this much over the root of the rows in the smaller class.
constexpr double kSeedNoise = 0.12;
// How far leaving rows out of training does, likewise, if nearly all are left out.
constexpr double kSampleNoise = 0.3;
// The meta-base never counts as surer than this.
constexpr double kLeastSpread = 0.01;

// The share of the rows that each of so many folds trains on.
double TrainedShare(int folds) { return 1 - 1.0 / folds; }

TableShape Scaled(const TableShape& shape, double share) {
  return {.rows = static_cast<size_t>(std::ceil(shape.rows * share)),
          .distinct_rows = static_cast<size_t>(std::ceil(shape.distinct_rows * share)),
          .columns = shape.columns};
}

double Seconds(const LearnerChoice& runner, const Course& course) {
  const TableShape shape =
      Scaled(course.shape, TrainedShare(course.folds) / TrainedShare(kFullFolds));
  return runner.kind->seconds_per_fold(runner.settings, shape) *
         std::max(course.folds, runner.kind->folds_together);
}

bool IsAffordable(const Course& course) {
  double seconds = 0;
  for (const LearnerChoice& runner : course.runners) seconds += Seconds(runner, course);
  // A meta-base with more learners than the usual eight gets more time.
  return seconds <= kCourseBudget * std::max(1.0, course.runners.size() / 8.0);
}

// A setting that the user chose is what tells two learners apart, so only a default gives way.
void Apply(const Saving& saving, Course& course) {
  for (LearnerChoice& runner : course.runners) {
    if (runner.kind->name != saving.kind) continue;
    const auto parameter =
        std::ranges::find(runner.kind->parameters, saving.parameter, &Parameter::name);
    double& value = runner.settings.at(saving.parameter);
    if (value == parameter->default_value) value = saving.value;
  }
}

}  // namespace

Course ChooseCourse(std::span<const LearnerChoice> learners, const TableShape& table) {
  Course course{table, kFullFolds, {learners.begin(), learners.end()}};
  for (const Saving& saving : kSavings) {
    if (!IsAffordable(course)) Apply(saving, course);
  }
  for (const int folds : {5, 3, 2}) {
    if (!IsAffordable(course)) course.folds = folds;
  }
  while (!IsAffordable(course) && course.shape.rows > kFewestRows) {
    course.shape = Scaled(course.shape, 0.9);
  }
  return course;
}

std::vector<int> FirstRoundRepeats(const Course& course) {
  std::vector<int> repeats;
  for (const LearnerChoice& runner : course.runners) {
    const double affordable = kRepeatBudgetEach / Seconds(runner, course);
    repeats.push_back(static_cast<int>(std::clamp<double>(affordable, 1, kMostFirstRoundRepeats)));
  }
  return repeats;
}

std::vector<int> FinalRepeats(const Course& course, const std::vector<bool>& contenders) {
  std::vector<int> repeats = FirstRoundRepeats(course);
  double left = kSecondRoundBudget;
  for (int count = 2; count <= kMostRepeats; ++count) {
    for (size_t i = 0; i < repeats.size(); ++i) {
      const double seconds = Seconds(course.runners[i], course);
      if (!contenders[i] || repeats[i] >= count || seconds > left) continue;
      left -= seconds;
      ++repeats[i];
    }
  }
  return repeats;
}

std::vector<Expectation> Weigh(const Advice& expected, std::span<const Evidence> evidence,
                               const Course& course, const TableShape& table, size_t rare_rows) {
  // The meta-base knows only leads. The race says what they are leads over.
  double level = 0;
  const auto ran = std::ranges::count_if(evidence, &Evidence::repeats);
  for (size_t i = 0; i < evidence.size(); ++i) {
    if (evidence[i].repeats > 0) level += (evidence[i].mean_score - expected.merits[i]) / ran;
  }
  const double sampled = static_cast<double>(course.shape.rows) / table.rows;
  const double left_out = 1 - sampled * TrainedShare(course.folds) / TrainedShare(kFullFolds);
  const double rare = std::max(1.0, rare_rows * sampled);

  std::vector<Expectation> expectations;
  for (size_t i = 0; i < evidence.size(); ++i) {
    const double trust_in_past = std::pow(std::max(kLeastSpread, expected.spreads[i]), -2);
    const double trust_in_race = evidence[i].repeats == 0
                                     ? 0
                                     : rare / (kSeedNoise * kSeedNoise / evidence[i].repeats +
                                               kSampleNoise * kSampleNoise * left_out);
    const double trust = trust_in_past + trust_in_race;
    const double score =
        (trust_in_past * (level + expected.merits[i]) + trust_in_race * evidence[i].mean_score) /
        trust;
    expectations.push_back({std::clamp(score, 0.0, 1.0), 1 / std::sqrt(trust)});
  }
  return expectations;
}

bool IsTied(const Expectation& ahead, const Expectation& other) {
  return ahead.score - other.score <= std::max(kNearTie, std::hypot(ahead.error, other.error));
}

bool MayOvertake(const Expectation& ahead, const Expectation& other) {
  return ahead.score - other.score <= 2.5 * std::hypot(ahead.error, other.error);
}

absl::StatusOr<Dataset> SampleRows(const Dataset& data, size_t count, uint64_t seed) {
  constexpr size_t kFewestOfClass = 20;
  std::vector<std::vector<Row>> by_class(data.classes());
  for (Row row = 0; row < data.rows(); ++row) by_class[data.labels()[row]].push_back(row);
  Random random(seed);
  std::vector<Row> sample;
  for (std::vector<Row>& rows : by_class) {
    random.Shuffle(rows);
    rows.resize(std::min(rows.size(), std::max(kFewestOfClass, rows.size() * count / data.rows())));
    sample.insert(sample.end(), rows.begin(), rows.end());
  }
  std::ranges::sort(sample);

  std::vector<Column> columns;
  for (const Column& column : data.columns()) columns.push_back(column.OfRows(sample));
  std::vector<int> labels(sample.size());
  std::ranges::transform(sample, labels.begin(), [&](Row row) { return data.labels()[row]; });
  return Dataset::Create(std::move(columns), std::move(labels), data.classes());
}

}  // namespace faultgrid
