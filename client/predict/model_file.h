#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "engine/data/column.h"

namespace faultgrid {

struct ModelFile {
  v1::SavedModel saved;
  // The training columns, without values.
  std::vector<Column> columns;
};

// InvalidArgument, with the file's name, unless this build can apply the model.
absl::StatusOr<ModelFile> ReadModelFile(const std::filesystem::path& path);

// Downloads the card's model, and writes the two to a file.
absl::Status WriteModelFile(Client& client, const v1::ModelCard& card,
                            const std::filesystem::path& path);

}  // namespace faultgrid
