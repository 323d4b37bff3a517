#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "client/selection/commands.h"
#include "client/selection/models.h"

namespace faultgrid {

void AddDayOrder(Options options, std::optional<DayOrder>& day_order);

// The files of a folder that are named for a kind of record, such as bugs.csv or Tests.tsv.
std::vector<std::filesystem::path> CatalogFilesIn(const std::filesystem::path& folder);

// Reads files, and folders of such files, and says what it skipped.
absl::StatusOr<v1::CatalogContent> ReadCatalogFiles(std::span<const std::filesystem::path> paths,
                                                    std::optional<DayOrder> day_order);

// Writes each line of a refusal as a message, and leaves `conclusion` as its own.
absl::Status TellProblems(const absl::Status& status, const std::string& conclusion);

struct UpdateOptions {
  std::optional<std::string> model;
  Downloads downloads = Downloads::kAllowed;
  // Only an import waits for jobs when some were running already.
  bool is_import = false;
};

// Sends an update, with a text model if one is named or the catalog has none yet. Says what has
// changed, and waits for the jobs unless told to detach. An interrupt takes the update back.
absl::Status RunUpdate(v1::UpdateCatalogRequest request, const UpdateOptions& how,
                       const CatalogOptions& options);

}  // namespace faultgrid
