#pragma once

#include "worker/tasks/tasks.h"

namespace faultgrid {

// The adapters between a grid's tasks and the engine; task.proto says what each computes.

absl::StatusOr<TaskOutput> Run(const v1::CrossValidateTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::PoolFoldsTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::MetaFeaturesTask& task, Inputs& inputs);

}  // namespace faultgrid
