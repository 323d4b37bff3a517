#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "formats/table/defect_table.h"

namespace faultgrid {

struct TableFile {
  // Valid UTF-8, and unique among the tables that were found together.
  std::string name;
  // From the manifest; without one, each table is a family of its own.
  std::string family;
  std::filesystem::path path;
  TableOptions options;
};

// The tables at `paths`, in that order and each once. A folder stands for the files in its
// MANIFEST.tsv or, without one, for its .csv, .tsv and .arff files by name. A file gets what the
// manifest beside it says, and `given` overrides that.
//
// Fails for a bad manifest and for a folder without tables. A table that is missing or bad is
// listed all the same, and fails when it is read.
absl::StatusOr<std::vector<TableFile>> FindTableFiles(
    const std::vector<std::filesystem::path>& paths, const TableOptions& given);

// The same, for a path that must stand for exactly one table.
absl::StatusOr<TableFile> FindOneTable(const std::filesystem::path& path,
                                       const TableOptions& given);

// Thread-safe. Every error is InvalidArgument and names the file.
absl::StatusOr<DefectTable> ReadTableFile(const TableFile& file);

}  // namespace faultgrid
