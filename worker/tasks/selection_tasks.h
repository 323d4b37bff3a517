#pragma once

#include <string>
#include <vector>

#include "worker/tasks/tasks.h"

namespace faultgrid {

// Encoding is among them only where ONNX Runtime is at hand.
std::vector<std::string> OfferedSelectionAlgorithms();

// The adapters for selecting tests; selection.proto says what each computes.
absl::StatusOr<TaskOutput> Run(const v1::EncodeTextsTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::LearnMixTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::TrainBprTask& task, Inputs& inputs);
absl::StatusOr<TaskOutput> Run(const v1::ScoreSelectionTask& task, Inputs& inputs);

}  // namespace faultgrid
