#include "sources/table_files.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/table/column_names.h"
#include "formats/table/manifest.h"
#include "formats/table/pairs.h"
#include "formats/text/unique_names.h"
#include "formats/text/utf8.h"
#include "system/files.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

TableOptions Overridden(TableOptions options, const TableOptions& given) {
  if (!given.label.empty() && NameKey(given.label) != NameKey(options.label)) {
    // The manifest's rule is for its own label, which may now give the new one away.
    options.label = given.label;
    options.positive.clear();
    options.ignore_is_complete = false;
  }
  if (!given.positive.empty()) options.positive = given.positive;
  options.module = given.module;
  options.keep = given.keep;
  options.ignore.insert(options.ignore.end(), given.ignore.begin(), given.ignore.end());
  options.ignore_is_complete |= given.ignore_is_complete;
  return options;
}

TableFile TableAt(const fs::path& path, const ManifestEntry& entry = {}) {
  return {.name = entry.name.empty() ? ValidUtf8(path.stem().string()) : entry.name,
          .family = entry.family,
          .path = path,
          .options = entry.options};
}

// The same for every spelling of a path.
fs::path Normalized(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

bool HasManifest(const fs::path& folder) { return Exists(folder / kManifestFileName); }

absl::StatusOr<std::vector<TableFile>> TablesInManifest(const fs::path& folder) {
  const fs::path manifest = folder / kManifestFileName;
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(manifest));
  ASSIGN_OR_RETURN(const auto entries, ReadManifest(bytes, manifest.string()));
  std::vector<TableFile> tables;
  tables.reserve(entries.size());
  for (const ManifestEntry& entry : entries) tables.push_back(TableAt(folder / entry.file, entry));
  return tables;
}

bool IsTableName(const fs::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  return (extension == ".csv" || extension == ".tsv" || extension == ".arff") &&
         !absl::StartsWith(path.filename().string(), ".") && path.filename() != kPairsFileName;
}

absl::StatusOr<std::vector<TableFile>> TablesByExtension(const fs::path& folder) {
  std::vector<TableFile> tables;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (IsTableName(entry->path())) tables.push_back(TableAt(entry->path()));
  }
  if (error) return FileError(folder, "list it", error.value());
  std::ranges::sort(tables, {}, &TableFile::path);
  return tables;
}

absl::StatusOr<std::vector<TableFile>> TablesInFolder(const fs::path& folder) {
  ASSIGN_OR_RETURN(auto tables,
                   HasManifest(folder) ? TablesInManifest(folder) : TablesByExtension(folder));
  if (!tables.empty()) return tables;
  return absl::InvalidArgumentError(absl::StrCat(
      Printable(folder.empty() ? "." : folder.string()), ": the folder has no tables; ",
      HasManifest(folder)
          ? "list them in its MANIFEST.tsv"
          : "name a folder with .csv, .tsv or .arff files, or the files themselves"));
}

absl::StatusOr<std::vector<TableFile>> TablesAt(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return TablesInFolder(path);
  const fs::path folder = path.parent_path();
  if (HasManifest(folder)) {
    if (path.filename() == kManifestFileName) return TablesInFolder(folder);
    ASSIGN_OR_RETURN(std::vector<TableFile> listed, TablesInManifest(folder));
    std::erase_if(listed, [wanted = path.lexically_normal()](const TableFile& table) {
      return table.path.lexically_normal() != wanted;
    });
    if (!listed.empty()) return listed;
  }
  return std::vector{TableAt(path)};
}

// Tables of one name are told apart by their paths.
void MakeNamesUnique(std::vector<TableFile>& tables) {
  absl::flat_hash_map<std::string, int> uses;
  for (const TableFile& table : tables) ++uses[table.name];
  UniqueNames names;
  for (TableFile& table : tables) {
    const fs::path last_parts = table.path.parent_path().filename() / table.path.filename();
    table.name = names.Claim(uses[table.name] == 1 ? table.name : ValidUtf8(last_parts.string()));
    if (table.family.empty()) table.family = table.name;
  }
}

}  // namespace

absl::StatusOr<std::vector<TableFile>> FindTableFiles(const std::vector<fs::path>& paths,
                                                      const TableOptions& given) {
  std::vector<TableFile> tables;
  std::set<std::pair<fs::path, std::string>> seen;
  for (const fs::path& path : paths) {
    ASSIGN_OR_RETURN(std::vector<TableFile> found, TablesAt(path));
    for (TableFile& table : found) {
      if (!seen.emplace(Normalized(table.path), table.name).second) continue;
      table.options = Overridden(std::move(table.options), given);
      tables.push_back(std::move(table));
    }
  }
  MakeNamesUnique(tables);
  return tables;
}

absl::StatusOr<TableFile> FindOneTable(const fs::path& path, const TableOptions& given) {
  ASSIGN_OR_RETURN(std::vector<TableFile> tables, FindTableFiles({path}, given));
  if (tables.size() == 1) return std::move(tables.front());
  return absl::InvalidArgumentError(absl::StrCat(path.string(), " holds ", tables.size(),
                                                 " tables; name one of them, such as ",
                                                 tables.front().path.string()));
}

absl::StatusOr<DefectTable> ReadTableFile(const TableFile& file) {
  const absl::StatusOr<std::string> bytes = ReadFile(file.path);
  if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
  return ReadDefectTable(*bytes, file.path.string(), file.options);
}

}  // namespace faultgrid
