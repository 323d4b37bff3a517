#include "worker/tasks/tasks.h"

#include "engine/learners/catalog.h"
#include "protocol/algorithms.h"
#include "worker/tasks/grid_tasks.h"

namespace faultgrid {

std::vector<std::string> OfferedAlgorithms() {
  std::vector<std::string> algorithms = {PoolFoldsAlgorithm(), MetaFeaturesAlgorithm()};
  for (const LearnerKind& learner : LearnerKinds()) {
    algorithms.push_back(CrossValidateAlgorithm(learner));
  }
  return algorithms;
}

absl::StatusOr<TaskOutput> RunTask(const v1::Task& task, Inputs& inputs) {
  switch (task.kind_case()) {
    case v1::Task::kCrossValidate:
      return Run(task.cross_validate(), inputs);
    case v1::Task::kPoolFolds:
      return Run(task.pool_folds(), inputs);
    case v1::Task::kMetaFeatures:
      return Run(task.meta_features(), inputs);
    case v1::Task::kMetaLearn:
    case v1::Task::kSampleRows:
    case v1::Task::KIND_NOT_SET:
      break;
  }
  return absl::UnimplementedError("the worker does not know this kind of task");
}

}  // namespace faultgrid
