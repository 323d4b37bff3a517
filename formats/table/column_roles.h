#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/column.h"
#include "formats/table/raw_table.h"
#include "formats/table/table_options.h"

namespace faultgrid {

struct ColumnRoles {
  // Rising.
  std::vector<size_t> predictors;
  // Per predictor: the user wants it, whatever its values look like.
  std::vector<bool> wanted;
  std::optional<size_t> module;
  std::vector<std::string> notes;
};

// The column that tells the rows apart best; one that is called like a module's name goes first,
// and then any text.
std::optional<size_t> BestModuleColumn(const RawTable& table,
                                       const std::vector<size_t>& candidates);
// The best of the columns that bear this name.
std::optional<size_t> ModuleColumnNamed(const RawTable& table, const std::string& name);

// Sorts the columns other than `label` into predictors, the module's name, and what only
// identifies a row.
absl::StatusOr<ColumnRoles> AssignRoles(const RawTable& table, size_t label,
                                        const TableOptions& options);

// "Left out '<name>': <reason> (--keep uses it)."
std::string LeftOutNote(absl::string_view name, absl::string_view reason);

// Whether the values count up from row to row.
bool NumbersTheRows(const Column& column);

// Whether all rows of one class, and no others, have one and the same value, in a table too large
// for that to be chance among `candidates` columns. A column that a threshold happens to split
// cleanly is not a copy.
bool CopiesLabel(const Column& column, std::span<const int> labels, size_t candidates);

}  // namespace faultgrid
