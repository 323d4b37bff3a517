#pragma once

#include "worker/tasks/tasks.h"

namespace faultgrid {

// The adapters between recommend's tasks and the engine; recommend.proto says what each computes.

absl::StatusOr<TaskOutput> Run(const v1::MetaLearnTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::SampleRowsTask& task, Inputs& inputs);

}  // namespace faultgrid
