#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/cli/options.h"
#include "client/client.h"
#include "faultgrid/v1/catalog.pb.h"

namespace faultgrid {

enum class Downloads { kAllowed, kForbidden };

void AddModelOption(Options options, std::optional<std::string>& model, const std::string& usual);

// Reads the model that the user has named, or else the default one, and adds it to `blobs`.
// `no_runtime` is the coordinator's reason why it cannot run one, if any. Where the default model
// cannot be had, this says so and gives a choice without a name.
absl::StatusOr<v1::ModelChoice> ChooseModel(const std::optional<std::string>& named,
                                            const std::string& no_runtime, Downloads downloads,
                                            Blobs& blobs);

}  // namespace faultgrid
