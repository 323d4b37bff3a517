#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "client/packed_table.h"

// Turns tables into the messages of a predict job. Each function adds their blobs to `blobs`.

namespace faultgrid {

// A table to train on.
struct Trainer {
  // Without a method and folds.
  v1::Training training;
  // Without values.
  std::vector<Column> columns;
};

// `size` names the column that counts lines. Without it, a column with a usual name does.
absl::StatusOr<Trainer> PackTrainer(const TableSource& source,
                                    const std::optional<std::string>& size, Blobs& blobs);

// Reads the table in `bytes` for the trainer's model to rank. Its labels go into a blob of their
// own, which the ranking is not given. `keys` override those of the training table.
absl::StatusOr<v1::ModuleTable> PackTarget(absl::string_view bytes, const TableFile& file,
                                           const Trainer& trainer, const KeyColumns& keys,
                                           Blobs& blobs);

}  // namespace faultgrid
