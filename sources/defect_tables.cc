#include "sources/defect_tables.h"

#include <algorithm>
#include <system_error>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/table/pairs.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"
#include "system/files.h"

namespace faultgrid {
namespace {

using Names = absl::flat_hash_set<std::string>;

std::vector<ManifestEntry> Named(std::vector<ManifestEntry> tables, const Names& names) {
  std::erase_if(tables, [&](const ManifestEntry& table) { return !names.contains(table.name); });
  return tables;
}

absl::Status UnknownNameError(const std::vector<ManifestEntry>& tables, absl::string_view name) {
  std::vector<std::string> similar;
  for (const ManifestEntry& table : tables) {
    if (absl::StartsWithIgnoreCase(table.name, name.substr(0, 3))) similar.push_back(table.name);
  }
  return absl::InvalidArgumentError(
      absl::StrCat("there is no table ", Quoted(name), "; ",
                   similar.empty() ? "leave out --only to fetch all" : "similar names are ",
                   QuotedList(similar)));
}

absl::StatusOr<std::vector<ManifestEntry>> Select(const std::vector<ManifestEntry>& tables,
                                                  const std::vector<std::string>& only) {
  if (only.empty()) return tables;
  Names names;
  for (const std::string& name : only) {
    const auto table = std::ranges::find_if(tables, [&](const ManifestEntry& entry) {
      return absl::EqualsIgnoreCase(entry.name, name);
    });
    if (table == tables.end()) return UnknownNameError(tables, name);
    names.insert(table->name);
  }
  return Named(tables, names);
}

// The tables in the manifest of an earlier fetch. Any other manifest is the user's.
absl::StatusOr<Names> ListedEarlier(const std::vector<ManifestEntry>& tables,
                                    const std::filesystem::path& manifest) {
  Names names;
  if (!Exists(manifest)) return names;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(manifest));
  if (const auto entries = ReadManifest(text, manifest.string()); entries.ok()) {
    for (const ManifestEntry& entry : *entries) names.insert(entry.name);
  }
  if (text == WriteManifest(Named(tables, names))) return names;
  return absl::AlreadyExistsError(absl::StrCat(
      Printable(manifest.string()),
      ": the folder has a manifest of its own; move it away, or fetch into another folder"));
}

// Adds the tables that are now in the folder to `present`.
absl::Status FetchEach(const std::vector<ManifestEntry>& tables, const FetchOptions& options,
                       Names& present) {
  Downloader downloader;
  absl::Status first_error;
  size_t lacking = tables.size();
  for (size_t i = 0; i < tables.size(); ++i) {
    const ManifestEntry& table = tables[i];
    const absl::StatusOr<DownloadOutcome> outcome = downloader.Fetch({
        .url = downloader.UrlOf(options.mirror,
                                absl::StrCat(table.repo, "/", table.commit, "/", table.path)),
        .sha256 = table.sha256,
        .destination = options.folder / table.file,
    });
    if (options.progress) options.progress({table.name, outcome, i + 1, tables.size()});
    if (outcome.ok()) {
      present.insert(table.name);
      --lacking;
    }
    first_error.Update(outcome.status());
    if (absl::IsUnavailable(outcome.status())) break;
  }
  if (first_error.ok()) return first_error;
  return {first_error.code(),
          absl::StrCat("could not fetch ", lacking, " of ", Counted(tables.size(), "table"), ": ",
                       first_error.message())};
}

}  // namespace

absl::Status FetchTables(const std::vector<ManifestEntry>& tables, const FetchOptions& options) {
  if (!absl::StartsWithIgnoreCase(options.mirror, "http://") &&
      !absl::StartsWithIgnoreCase(options.mirror, "https://")) {
    return absl::InvalidArgumentError(
        absl::StrCat("--mirror ", Quoted(options.mirror),
                     " is not a web address; start it with https:// or http://"));
  }
  ASSIGN_OR_RETURN(const std::vector<ManifestEntry> wanted, Select(tables, options.only));
  const std::filesystem::path manifest = options.folder / kManifestFileName;
  ASSIGN_OR_RETURN(Names present, ListedEarlier(tables, manifest));
  std::error_code error;
  std::filesystem::create_directories(options.folder, error);
  if (error) return FileError(options.folder, "make the folder", error.value());

  absl::Status status = FetchEach(wanted, options, present);
  if (present.empty()) return status;
  status.Update(WriteFileAtomically(manifest, WriteManifest(Named(tables, present)), kPublicFile));
  return status;
}

absl::Status FetchDefectTables(const FetchOptions& options) {
  ASSIGN_OR_RETURN(const auto tables, ReadManifest(DefectTablesManifest(), "defect_tables.tsv"));
  RETURN_IF_ERROR(FetchTables(tables, options));
  const std::filesystem::path pairs = options.folder / kPairsFileName;
  if (!options.only.empty() || Exists(pairs)) return absl::OkStatus();
  return WriteFileAtomically(pairs, DefectTablePairs(), kPublicFile);
}

}  // namespace faultgrid
