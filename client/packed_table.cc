#include "client/packed_table.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "protocol/table_message.h"
#include "system/process.h"

namespace faultgrid {
namespace {

// Each holds a whole table in memory.
constexpr size_t kMaxReaders = 8;

}  // namespace

TableSource SourceOf(const TableFile& file) {
  return {file.name, file.family, file.path.string(), [file] { return ReadTableFile(file); }};
}

absl::StatusOr<std::vector<TableSource>> FindTables(const std::vector<std::filesystem::path>& paths,
                                                    const TableOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<TableFile> files, FindTableFiles(paths, options));
  std::vector<TableSource> tables;
  tables.reserve(files.size());
  for (const TableFile& file : files) tables.push_back(SourceOf(file));
  return tables;
}

absl::StatusOr<PackedTable> Pack(const TableSource& source) {
  ASSIGN_OR_RETURN(DefectTable table, source.read());
  return Pack(std::move(table), source);
}

absl::StatusOr<PackedTable> Pack(DefectTable table, const TableSource& source) {
  ASSIGN_OR_RETURN(const Dataset data,
                   Dataset::Create(std::move(table.predictors), std::move(table.labels), 2));
  PackedTable packed{.blob = ToMessage(data, table.row_numbers).SerializeAsString()};
  packed.hash = Digest::Of(packed.blob);
  v1::TableInfo& info = packed.info;
  info.set_name(source.name);
  info.set_family(source.family);
  info.set_blob(packed.hash.bytes());
  info.set_rows(data.rows());
  info.set_distinct_rows(data.patterns().size());
  info.set_defective_rows(std::ranges::count(data.labels(), kDefective));
  info.set_columns(data.columns().size());
  info.mutable_notes()->Add(table.notes.begin(), table.notes.end());
  return packed;
}

std::vector<absl::StatusOr<PackedTable>> PackAll(const std::vector<TableSource>& tables) {
  std::vector<absl::StatusOr<PackedTable>> packed(tables.size());
  std::atomic<size_t> next = 0;
  std::vector<std::thread> readers(
      std::min<size_t>({tables.size(), kMaxReaders, size_t(UsableCpus())}));
  for (std::thread& reader : readers) {
    reader = std::thread([&] {
      for (size_t i = next++; i < tables.size(); i = next++) packed[i] = Pack(tables[i]);
    });
  }
  for (std::thread& reader : readers) reader.join();
  return packed;
}

}  // namespace faultgrid
