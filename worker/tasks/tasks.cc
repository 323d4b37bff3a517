#include "worker/tasks/tasks.h"

#include "engine/learners/catalog.h"
#include "protocol/algorithms.h"
#include "worker/tasks/grid_tasks.h"
#include "worker/tasks/locate_tasks.h"
#include "worker/tasks/predict_tasks.h"
#include "worker/tasks/recommend_tasks.h"
#include "worker/tasks/selection_tasks.h"

namespace faultgrid {

std::vector<std::string> OfferedAlgorithms() {
  std::vector<std::string> algorithms = {PoolFoldsAlgorithm(), MetaFeaturesAlgorithm()};
  for (const LearnerKind& learner : AllLearnerKinds()) {
    algorithms.push_back(CrossValidateAlgorithm(learner));
    algorithms.push_back(PredictAlgorithm(learner));
  }
  for (const MetaLearner& method : MetaLearners()) algorithms.push_back(MetaLearnAlgorithm(method));
  algorithms.push_back(SampleRowsAlgorithm());
  algorithms.push_back(AssessAlgorithm());
  for (const std::string& name : OfferedSelectionAlgorithms()) algorithms.push_back(name);
  algorithms.push_back(LocateAlgorithm());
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
      return Run(task.meta_learn(), inputs);
    case v1::Task::kSampleRows:
      return Run(task.sample_rows(), inputs);
    case v1::Task::kTrain:
      return Run(task.train(), inputs);
    case v1::Task::kRank:
      return Run(task.rank(), inputs);
    case v1::Task::kAssess:
      return Run(task.assess(), inputs);
    case v1::Task::kFitWeights:
      return Run(task.fit_weights(), inputs);
    case v1::Task::kEncodeTexts:
      return Run(task.encode_texts(), inputs);
    case v1::Task::kLearnMix:
      return Run(task.learn_mix(), inputs);
    case v1::Task::kTrainBpr:
      return Run(task.train_bpr(), inputs);
    case v1::Task::kScoreSelection:
      return Run(task.score_selection(), inputs);
    case v1::Task::kLocate:
      return Run(task.locate(), inputs);
    case v1::Task::kDrawLessons:
      return Run(task.draw_lessons(), inputs);
    case v1::Task::kFitLocator:
      return Run(task.fit_locator(), inputs);
    case v1::Task::kJudgeLocator:
      return Run(task.judge_locator(), inputs);
    case v1::Task::KIND_NOT_SET:
      break;
  }
  return absl::UnimplementedError("the worker does not know this kind of task");
}

}  // namespace faultgrid
