#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "formats/table/table_options.h"

namespace faultgrid {

inline constexpr char kManifestFileName[] = "MANIFEST.tsv";

// A row of a manifest. Whatever the manifest does not say is empty.
struct ManifestEntry {
  // Relative to the manifest's folder; never empty.
  std::string file;
  std::string name;
  // The project of which the table is a release or an edition.
  std::string family;
  TableOptions options;
  // Where a copy is published: a GitHub repository as owner/name, and a path within a commit.
  std::string repo;
  std::string commit;
  std::string path;
  // In hexadecimal.
  std::string sha256;
};

// Reads a MANIFEST.tsv. Columns are found by name, and unknown ones are skipped.
absl::StatusOr<std::vector<ManifestEntry>> ReadManifest(absl::string_view bytes,
                                                        const std::string& file_name);

// The inverse of ReadManifest, for entries whose `ignore` is complete.
std::string WriteManifest(const std::vector<ManifestEntry>& entries);

}  // namespace faultgrid
