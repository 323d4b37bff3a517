#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"

// A user refers to a meta-base by its name in the store or, with a dot or a slash, by its file.

namespace faultgrid {

absl::StatusOr<v1::MetaBase> LoadMetaBase(Client& client, const std::string& reference);

// What can be told before there is anything to save.
absl::Status CheckMetaBaseTarget(const std::string& reference);

// Saves `base`, added to the one that it `extends` if any, and says so.
absl::Status SaveMetaBase(Client& client, const std::string& reference, v1::MetaBase base,
                          const std::optional<std::string>& extends);

}  // namespace faultgrid
