#pragma once

#include "worker/tasks/tasks.h"

namespace faultgrid {

// The adapters between locate's tasks and the engine; locate.proto says what each computes.

absl::StatusOr<TaskOutput> Run(const v1::LocateTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::DrawLessonsTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::FitLocatorTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::JudgeLocatorTask& task, Inputs& inputs);

}  // namespace faultgrid
