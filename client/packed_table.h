#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/digest.h"
#include "faultgrid/v1/table.pb.h"
#include "formats/table/defect_table.h"
#include "sources/table_files.h"

namespace faultgrid {

// A table that is yet to be read.
struct TableSource {
  std::string name;
  std::string family;
  // As the user would name it.
  std::string file;
  // Any thread may call it.
  std::function<absl::StatusOr<DefectTable>()> read;
};

// A table as a job takes it: a description for the spec, and a blob to upload.
struct PackedTable {
  v1::TableInfo info;
  Digest hash;
  std::string blob;
};

TableSource SourceOf(const TableFile& file);

// The tables of FindTableFiles.
absl::StatusOr<std::vector<TableSource>> FindTables(const std::vector<std::filesystem::path>& paths,
                                                    const TableOptions& options);

absl::StatusOr<PackedTable> Pack(const TableSource& source);
// For a table that has been read.
absl::StatusOr<PackedTable> Pack(DefectTable table, const TableSource& source);

// Reads the tables in parallel.
std::vector<absl::StatusOr<PackedTable>> PackAll(const std::vector<TableSource>& tables);

}  // namespace faultgrid
