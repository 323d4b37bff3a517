#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/column.h"
#include "formats/table/raw_table.h"

namespace faultgrid {

inline constexpr size_t kMaxCategories = 256;

// Whether a column is declared numeric, or at least half of its known cells are numbers.
bool HoldsNumbers(const RawColumn& column);

// The number of different known cells.
size_t CountDistinct(const RawColumn& column);

// Turns the cells of `columns` into numbers or categories, and frees them. Each column shows by
// itself which decimal mark it uses; one that cannot (1.234) follows the others, or is an error.
// So is a word among numbers.
absl::StatusOr<std::vector<Column>> TakeValues(RawTable& table, std::span<const size_t> columns);

// The cells as valid UTF-8.
std::vector<std::string> TextsOf(const RawColumn& column);

// Adds a note that says how many values are missing and where, if any are.
void NoteMissingValues(std::span<const Column> columns, std::vector<std::string>& notes);

}  // namespace faultgrid
