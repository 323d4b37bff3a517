#pragma once

#include "worker/tasks/tasks.h"

namespace faultgrid {

// The adapters between predict's tasks and the engine; predict.proto says what each computes.

absl::StatusOr<TaskOutput> Run(const v1::TrainTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::RankTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::FitWeightsTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::AssessTask& task, Inputs& inputs);

}  // namespace faultgrid
