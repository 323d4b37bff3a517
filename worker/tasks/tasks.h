#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "faultgrid/v1/task.pb.h"
#include "worker/inputs.h"

namespace faultgrid {

struct TaskOutput {
  v1::TaskResult result;
  // Stored as a blob, unless empty.
  std::string artifact;
};

// The values of Task.algorithm that this build can run.
std::vector<std::string> OfferedAlgorithms();

// Hands the task to the adapter for its kind.
absl::StatusOr<TaskOutput> RunTask(const v1::Task& task, Inputs& inputs);

}  // namespace faultgrid
