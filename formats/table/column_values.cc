#include "formats/table/column_values.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/text/input.h"
#include "formats/text/number.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

// "None" and "-" may well be categories, but among numbers they are gaps.
bool IsMissingNumber(const RawColumn& column, size_t row) {
  const absl::string_view cell = column.cells[row];
  return column.IsMissing(row) || cell == "-" || absl::EqualsIgnoreCase(cell, "none");
}

bool HasMark(absl::string_view text) {
  return absl::StrContains(text, '.') || absl::StrContains(text, ',');
}

// What the cells of a numeric column say about its decimal mark.
struct MarkEvidence {
  // The mark of the first cell that can be read in only one way.
  std::optional<DecimalMark> mark;
  // Without one: a cell that can be read in two.
  std::optional<size_t> ambiguous_row;
};

MarkEvidence FindMark(const Cells& cells) {
  MarkEvidence evidence;
  if (!HasMark(cells.all_text())) return evidence;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (!HasMark(cells[row])) continue;
    const bool with_point = !std::isnan(ParseNumber(cells[row], DecimalMark::kPoint));
    const bool with_comma = !std::isnan(ParseNumber(cells[row], DecimalMark::kComma));
    if (with_point != with_comma) return {with_point ? DecimalMark::kPoint : DecimalMark::kComma};
    if (with_point && !evidence.ambiguous_row) evidence.ambiguous_row = row;
  }
  return evidence;
}

absl::StatusOr<DecimalMark> ChooseMark(const RawTable& table, size_t column,
                                       const MarkEvidence& own,
                                       const std::set<DecimalMark>& marks_in_table) {
  if (!own.ambiguous_row) return own.mark.value_or(DecimalMark::kPoint);
  if (marks_in_table.size() == 1) return *marks_in_table.begin();
  if (marks_in_table.empty() && table.decimal_point_is_usual &&
      !absl::StrContains(table.columns[column].cells.all_text(), ',')) {
    return DecimalMark::kPoint;
  }
  return table.CellError(column, *own.ambiguous_row, "may be a fraction or a number of thousands",
                         "save the table without thousands separators, or add a 0 to the fraction");
}

absl::Status NotANumberError(const RawTable& table, size_t column, size_t row, DecimalMark mark) {
  if (ParseNumberWithEitherMark(table.columns[column].cells[row])) {
    return table.CellError(
        column, row,
        absl::StrCat("does not fit the decimal ", mark == DecimalMark::kPoint ? "point" : "comma",
                     " of the other numbers"),
        "write all numbers in one way");
  }
  return table.CellError(
      column, row, "is not a finite number",
      "correct it, write ? if it is unknown, or leave the column out with --ignore");
}

absl::StatusOr<Column> ReadNumeric(const RawTable& table, size_t column, DecimalMark mark) {
  const RawColumn& raw = table.columns[column];
  std::vector<double> values(table.rows());
  for (size_t row = 0; row < values.size(); ++row) {
    values[row] = ParseNumber(raw.cells[row], mark);
    if (IsMissing(values[row]) && !IsMissingNumber(raw, row)) {
      return NotANumberError(table, column, row, mark);
    }
  }
  return Column{raw.name, std::move(values)};
}

absl::flat_hash_set<absl::string_view> DistinctCells(const RawColumn& column) {
  absl::flat_hash_set<absl::string_view> distinct;
  for (size_t row = 0; row < column.cells.size(); ++row) {
    if (!column.IsMissing(row)) distinct.insert(column.cells[row]);
  }
  return distinct;
}

// In the declared order, or else sorted, so that the order of the rows does not matter.
std::vector<absl::string_view> CategoriesOf(const RawColumn& column) {
  if (column.type == DeclaredType::kNominal)
    return {column.categories.begin(), column.categories.end()};
  const auto distinct = DistinctCells(column);
  std::vector<absl::string_view> categories(distinct.begin(), distinct.end());
  std::ranges::sort(categories);
  return categories;
}

absl::StatusOr<Column> ReadNominal(const RawTable& table, size_t column) {
  const RawColumn& raw = table.columns[column];
  Column nominal{raw.name, std::vector(table.rows(), kMissing)};
  absl::flat_hash_map<absl::string_view, size_t> index;
  for (const absl::string_view category : CategoriesOf(raw)) {
    if (index.emplace(category, index.size()).second)
      nominal.categories.push_back(ValidUtf8(category));
    if (index.size() > kMaxCategories) {
      return table.HeaderError(
          absl::StrCat("column ", Quoted(raw.name), " has more categories than the limit of ",
                       kMaxCategories),
          "leave it out with --ignore");
    }
  }
  for (size_t row = 0; row < table.rows(); ++row) {
    if (!raw.IsMissing(row)) nominal.values[row] = static_cast<double>(index.at(raw.cells[row]));
  }
  return nominal;
}

}  // namespace

bool HoldsNumbers(const RawColumn& column) {
  if (column.type != DeclaredType::kNone) return column.type == DeclaredType::kNumeric;
  // Enough to tell, since a word among numbers is an error wherever it stands.
  constexpr int kLead = 50;
  int numbers_over_words = 0;
  for (size_t row = 0; row < column.cells.size() && numbers_over_words < kLead; ++row) {
    if (IsMissingNumber(column, row)) continue;
    numbers_over_words += ParseNumberWithEitherMark(column.cells[row]) ? 1 : -1;
  }
  return numbers_over_words >= 0;
}

size_t CountDistinct(const RawColumn& column) { return DistinctCells(column).size(); }

absl::StatusOr<std::vector<Column>> TakeValues(RawTable& table, std::span<const size_t> columns) {
  absl::flat_hash_map<size_t, MarkEvidence> numeric;
  std::set<DecimalMark> marks_in_table;
  for (const size_t column : columns) {
    if (!HoldsNumbers(table.columns[column])) continue;
    const MarkEvidence& evidence = numeric[column] = FindMark(table.columns[column].cells);
    if (evidence.mark) marks_in_table.insert(*evidence.mark);
  }

  std::vector<Column> values;
  for (const size_t column : columns) {
    if (numeric.contains(column)) {
      ASSIGN_OR_RETURN(const DecimalMark mark,
                       ChooseMark(table, column, numeric[column], marks_in_table));
      ASSIGN_OR_RETURN(values.emplace_back(), ReadNumeric(table, column, mark));
    } else {
      ASSIGN_OR_RETURN(values.emplace_back(), ReadNominal(table, column));
    }
    std::exchange(table.columns[column].cells, {});  // An assignment may keep the memory.
  }
  return values;
}

std::vector<std::string> TextsOf(const RawColumn& column) {
  std::vector<std::string> texts(column.cells.size());
  for (size_t row = 0; row < texts.size(); ++row) texts[row] = ValidUtf8(column.cells[row]);
  return texts;
}

void NoteMissingValues(std::span<const Column> columns, std::vector<std::string>& notes) {
  size_t total = 0;
  std::vector<std::string> names;
  for (const Column& column : columns) {
    const size_t missing = std::ranges::count_if(column.values, IsMissing);
    total += missing;
    if (missing > 0) names.push_back(column.name);
  }
  if (total == 0) return;
  notes.push_back(
      absl::StrCat("Read ", Counted(total, "value"), " as missing, in ", QuotedList(names), "."));
}

}  // namespace faultgrid
