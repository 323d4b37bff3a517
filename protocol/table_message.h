#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "engine/data/dataset.h"
#include "faultgrid/v1/table.pb.h"

namespace faultgrid {

// `data` must have the two classes of a defect table. `row_numbers` is empty, or has one for each
// row.
v1::Table ToMessage(const Dataset& data, std::span<const Row> row_numbers = {});

// InvalidArgument if the message contradicts itself.
absl::StatusOr<Dataset> FromMessage(const v1::Table& table);

}  // namespace faultgrid
