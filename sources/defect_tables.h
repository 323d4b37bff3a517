#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/table/manifest.h"
#include "sources/downloader.h"

// The 115 public defect tables, which faultgrid does not ship but can fetch.

namespace faultgrid {

struct FetchProgress {
  std::string name;
  absl::StatusOr<DownloadOutcome> outcome;
  // Tables dealt with, this one included, and tables asked for.
  size_t done = 0;
  size_t total = 0;
};

struct FetchOptions {
  // Made if it is missing.
  std::filesystem::path folder;
  // A table's address is <mirror>/<repo>/<commit>/<path>.
  std::string mirror = "https://raw.githubusercontent.com";
  // Names of tables; empty for all.
  std::vector<std::string> only;
  // If set, called after each table.
  std::function<void(const FetchProgress&)> progress;
};

// Fetches the tables that the folder lacks, and adds those that it then has to its MANIFEST.tsv.
// With all of them comes their list of pairs. Replaces no file that the user wrote. One table's
// failure does not stop the others, unless the server is out of reach. InvalidArgument for an
// unknown name or a mirror that is no web address.
absl::Status FetchDefectTables(const FetchOptions& options);

// The same for any tables.
absl::Status FetchTables(const std::vector<ManifestEntry>& tables, const FetchOptions& options);

// The content of sources/defect_tables.tsv.
absl::string_view DefectTablesManifest();

// The consecutive releases among them that have ten rows in each class, as a list of pairs.
absl::string_view DefectTablePairs();

// Who made the tables and on what terms, as lines for a terminal.
absl::string_view DefectTablesCredits();

}  // namespace faultgrid
