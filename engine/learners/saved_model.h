#pragma once

#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "engine/data/bytes.h"
#include "engine/learners/learner_kind.h"

namespace faultgrid {

// Writes the name and version of `kind`, and then its `model`.
absl::Status SaveModel(const LearnerKind& kind, const Model& model, ByteWriter& out);

// Reads what SaveModel wrote. `columns` are the training columns, whose values are not looked at.
// The model predicts bit for bit as the saved one did. Whatever the bytes, the result is
// InvalidArgument, or a model whose Predict gives probabilities or InvalidArgument.
absl::StatusOr<std::unique_ptr<Model>> LoadModel(ByteReader& in, std::span<const Column> columns,
                                                 int classes);

}  // namespace faultgrid
