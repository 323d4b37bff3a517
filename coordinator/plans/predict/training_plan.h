#pragma once

#include <optional>
#include <string>
#include <utility>

#include "coordinator/plans/plan.h"
#include "engine/learners/catalog.h"
#include "faultgrid/v1/predict.pb.h"

namespace faultgrid {

// One method on one training table, and the tasks that follow from that. What it is given must
// outlive it. Each Need gives the hash of a blob, once that is there.
class TrainingPlan {
 public:
  TrainingPlan(const v1::Training& training, LearnerChoice method, const v1::Folds& folds,
               PlanContext& context)
      : training_(training), method_(std::move(method)), folds_(folds), context_(context) {}

  std::optional<std::string> NeedOutOfFold() const;
  std::optional<std::string> NeedModel() const;
  // Unless `rank` names a model, the task trains one.
  std::optional<std::string> NeedRanking(const v1::ModuleTable& target, v1::RankTask rank) const;

  v1::TrainTask TrainTask() const;
  double TrainSeconds() const;

 private:
  std::optional<std::string> NeedArtifact(v1::Task& task, double seconds,
                                          const std::string& name) const;

  const v1::Training& training_;
  const LearnerChoice method_;
  const v1::Folds& folds_;
  PlanContext& context_;
};

// Each judges the risks in a blob by the table's outcomes, once the blob is there.
std::optional<v1::Assessment> AssessFolds(const v1::ModuleTable& table,
                                          const std::optional<std::string>& out_of_fold,
                                          PlanContext& context);
std::optional<v1::Assessment> AssessRanking(const v1::ModuleTable& table,
                                            const std::optional<std::string>& ranking,
                                            PlanContext& context);

// InvalidArgument unless the tasks above can be run on these.
absl::Status CheckModuleTable(const v1::ModuleTable& table, const PlanContext& context);
absl::Status CheckTraining(const v1::Training& training, const PlanContext& context);

}  // namespace faultgrid
