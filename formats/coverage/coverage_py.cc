#include "formats/coverage/coverage_py.h"

#include <sqlite3.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "formats/coverage/reading.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

constexpr int kSchemaVersion = 7;

// A database in memory, which can only be read.
class Database {
 public:
  // `bytes` must outlive it.
  Database(std::string& bytes, const std::string& file_name) : file_name_(file_name) {
    sqlite3* opened = nullptr;
    sqlite3_open(":memory:", &opened);
    handle_.reset(opened);
    // A view could make a query that never ends.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_deserialize(opened, "main", reinterpret_cast<unsigned char*>(bytes.data()),
                        bytes.size(), bytes.size(), SQLITE_DESERIALIZE_READONLY);
  }

  absl::Status ForEachRow(const char* query, absl::FunctionRef<absl::Status(sqlite3_stmt*)> visit) {
    sqlite3_stmt* prepared = nullptr;
    int result = sqlite3_prepare_v2(handle_.get(), query, -1, &prepared, nullptr);
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> row(prepared,
                                                                         sqlite3_finalize);
    while (row != nullptr && (result = sqlite3_step(row.get())) == SQLITE_ROW) {
      RETURN_IF_ERROR(visit(row.get()));
    }
    if (result == SQLITE_DONE) return absl::OkStatus();
    return Error(
        absl::StrCat("it is no whole coverage.py database: ", sqlite3_errmsg(handle_.get())),
        kRecordAgain);
  }

  absl::Status Error(absl::string_view problem, absl::string_view remedy) const {
    return absl::InvalidArgumentError(
        absl::StrCat(Printable(file_name_), ": ", problem, "; ", remedy));
  }

 private:
  const std::string& file_name_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

absl::string_view BytesIn(sqlite3_stmt* row, int column) {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(row, column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(row, column))};
}

}  // namespace

absl::string_view TestOfContext(absl::string_view context) {
  for (const char* phase : {"|setup", "|run", "|teardown"}) {
    if (absl::ConsumeSuffix(&context, phase)) break;
  }
  return context;
}

absl::Status ReadCoveragePyDatabase(std::string bytes, const std::string& file_name,
                                    LineCoverage& coverage) {
  Database database(bytes, file_name);
  RETURN_IF_ERROR(
      database.ForEachRow("SELECT version FROM coverage_schema", [&](sqlite3_stmt* row) {
        if (sqlite3_column_int(row, 0) == kSchemaVersion) return absl::OkStatus();
        return database.Error("the database has a schema other than 7",
                              "give the output of `coverage json --show-contexts` instead");
      }));

  absl::flat_hash_map<int64_t, uint32_t> files;
  RETURN_IF_ERROR(database.ForEachRow("SELECT id, path FROM file", [&](sqlite3_stmt* row) {
    files[sqlite3_column_int64(row, 0)] = coverage.File(BytesIn(row, 1));
    return absl::OkStatus();
  }));
  absl::flat_hash_map<int64_t, size_t> records;
  RETURN_IF_ERROR(database.ForEachRow("SELECT id, context FROM context", [&](sqlite3_stmt* row) {
    const absl::string_view test = TestOfContext(BytesIn(row, 1));
    if (!test.empty()) records[sqlite3_column_int64(row, 0)] = coverage.Record(test, "");
    return coverage.CheckSize(file_name, 1);
  }));

  // Each row starts with a file and a context. Below 1, a line is a function's entry or exit.
  const auto read_lines = [&](const char* query, auto for_each_line) {
    return database.ForEachRow(query, [&](sqlite3_stmt* row) {
      const auto file = files.find(sqlite3_column_int64(row, 0));
      const auto record = records.find(sqlite3_column_int64(row, 1));
      absl::Status status;
      if (file == files.end() || record == records.end()) return status;
      for_each_line(row, [&](int64_t number) {
        if (number <= 0 || !status.ok()) return;
        coverage.Cover(record->second, coverage.Line(file->second, number));
        status = coverage.CheckSize(file_name, 1);
      });
      return status;
    });
  };
  RETURN_IF_ERROR(read_lines(
      "SELECT file_id, context_id, numbits FROM line_bits", [](sqlite3_stmt* row, auto cover) {
        const absl::string_view numbits = BytesIn(row, 2);
        for (size_t i = 0; i < numbits.size(); ++i) {
          for (unsigned byte = static_cast<uint8_t>(numbits[i]); byte != 0; byte &= byte - 1) {
            cover(8 * i + std::countr_zero(byte));
          }
        }
      }));
  return read_lines("SELECT file_id, context_id, fromno, tono FROM arc",
                    [](sqlite3_stmt* row, auto cover) {
                      cover(sqlite3_column_int(row, 2));
                      cover(sqlite3_column_int(row, 3));
                    });
}

void NamePythonFunctions(absl::string_view source, std::vector<CodeLocation*> locations) {
  struct Scope {
    size_t indent = 0;
    std::string name;
  };
  std::ranges::sort(locations, {}, &CodeLocation::line);
  // Only definitions and lines that ran can end a scope, so the text of a long string cannot.
  std::vector<Scope> scopes;
  auto next = locations.begin();
  for (uint32_t number = 1; !source.empty() && next != locations.end(); ++number) {
    const absl::string_view line = TakeLine(source);
    absl::string_view code = absl::StripLeadingAsciiWhitespace(line);
    const size_t indent = line.size() - code.size();
    absl::ConsumePrefix(&code, "async ");
    const bool defines = absl::ConsumePrefix(&code, "def ") || absl::ConsumePrefix(&code, "class ");
    if (!defines && (*next)->line > number) continue;
    while (!scopes.empty() && scopes.back().indent >= indent) scopes.pop_back();
    if (defines) {
      scopes.push_back({indent, absl::StrCat(scopes.empty() ? "" : scopes.back().name + ".",
                                             code.substr(0, code.find_first_of("(:[")))});
    }
    for (; next != locations.end() && (*next)->line <= number; ++next) {
      if (!scopes.empty() && (*next)->function.empty()) (*next)->function = scopes.back().name;
    }
  }
}

}  // namespace faultgrid
