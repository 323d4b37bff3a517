#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/data/column.h"
#include "formats/text/cells.h"

namespace faultgrid {

inline constexpr size_t kMaxRows = 2'000'000;
inline constexpr size_t kMaxCells = 50'000'000;

// What a file says about a column's type. Delimited text says nothing.
enum class DeclaredType { kNone, kNumeric, kNominal, kText, kDate };

struct RawColumn {
  // Valid UTF-8. A column that the file leaves unnamed is called "column <position>".
  std::string name;
  bool unnamed = false;
  DeclaredType type = DeclaredType::kNone;
  // For kNominal, in the file's order.
  std::vector<std::string> categories;
  Cells cells;

  // Whether a cell is empty, or a word for "unknown" that is not a declared category.
  bool IsMissing(size_t row) const;
};

// A table cut into cells, with no meaning given to any yet.
struct RawTable {
  std::string file_name;
  size_t header_line = 1;
  std::vector<RawColumn> columns;
  // Per row, the line where it starts.
  std::vector<uint32_t> lines;
  // Whether the format makes 1.234 a fraction, unless the table shows otherwise.
  bool decimal_point_is_usual = false;
  // What the reader skipped.
  std::vector<std::string> notes;

  size_t rows() const { return lines.size(); }

  // Both fail past the limits. `cells` has a cell for each column.
  absl::Status AddColumn(RawColumn column, size_t line);
  absl::Status AddRow(std::span<const absl::string_view> cells, size_t line);
  // Drops all other rows.
  void KeepRows(std::span<const Row> rows);

  absl::Status HeaderError(absl::string_view problem, absl::string_view remedy) const;
  // "<file>:<line>: '<cell>' in column '<name>' <problem>; <remedy>".
  absl::Status CellError(size_t column, size_t row, absl::string_view problem,
                         absl::string_view remedy) const;
};

}  // namespace faultgrid
