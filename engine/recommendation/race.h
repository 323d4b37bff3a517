#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/learners/catalog.h"
#include "engine/recommendation/meta_learners.h"

// `auto` cross-validates the learners on the new table itself, in two rounds: all of them, and then
// again those that may still be best. Its budget counts estimated work, not time, so the answer is
// the same on every machine.

namespace faultgrid {

// The most faithful cross-validation that the budget allows for all learners.
struct Course {
  // Of the table, or of a sample of it.
  TableShape shape;
  int folds = 0;
  // Per learner: itself, or a cheaper setting of it.
  std::vector<LearnerChoice> runners;
};

Course ChooseCourse(std::span<const LearnerChoice> learners, const TableShape& table);

// Per runner, how often it runs the course in the first round, and in both together.
std::vector<int> FirstRoundRepeats(const Course& course);
std::vector<int> FinalRepeats(const Course& course, const std::vector<bool>& contenders);

// What the race has shown of a learner under one measure.
struct Evidence {
  // 0 for a learner that did not run.
  int repeats = 0;
  double mean_score = 0;
};

// The score to expect of a full cross-validation, and its standard error.
struct Expectation {
  double score;
  double error;
};

// Weighs what `auto` expected of each learner against the evidence, each by its precision.
// `rare_rows` counts the table's smaller class.
std::vector<Expectation> Weigh(const Advice& expected, std::span<const Evidence> evidence,
                               const Course& course, const TableShape& table, size_t rare_rows);

// Whether the race cannot tell `other` from the learner that is `ahead` of it.
bool IsTied(const Expectation& ahead, const Expectation& other);
// Whether more repeats might put `other` first.
bool MayOvertake(const Expectation& ahead, const Expectation& other);

// About `count` of the rows, with the classes in proportion but at least some of each.
absl::StatusOr<Dataset> SampleRows(const Dataset& data, size_t count, uint64_t seed);

}  // namespace faultgrid
