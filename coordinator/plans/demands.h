#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "coordinator/plans/plan.h"
#include "engine/learners/catalog.h"

namespace faultgrid {

// What several plans ask for. They ask in the same words, so they share the results.

// Each gives InvalidArgument for what no cross-validation can be run with.
absl::Status CheckFolds(const v1::Folds& folds);
absl::Status CheckLearnable(const v1::TableInfo& table, const PlanContext& context);

TableShape ShapeOf(const v1::TableInfo& table);

// Depends on the table and the learner alone, so that any later job finds the same tasks.
uint32_t FoldsPerTask(const v1::TableInfo& table, const LearnerChoice& learner, uint32_t folds);

// The result of one whole cross-validation, with the CPU time of all its parts. `names` is as in
// CrossValidateTask.
std::optional<v1::TaskResult> NeedCrossValidation(const v1::TableInfo& table,
                                                  const LearnerChoice& learner,
                                                  const v1::Folds& folds, PlanContext& context,
                                                  const std::string& names = "");

// The mean of several cross-validations, whose seeds count up from that of `first_folds`.
std::optional<v1::Cell> NeedCell(const v1::TableInfo& table, const LearnerChoice& learner,
                                 const v1::Folds& first_folds, uint32_t repeats,
                                 PlanContext& context);

std::optional<v1::TaskResult> NeedMetaFeatures(const v1::TableInfo& table, uint64_t seed,
                                               PlanContext& context);

}  // namespace faultgrid
