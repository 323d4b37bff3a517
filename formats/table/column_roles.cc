#include "formats/table/column_roles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "engine/data/dataset.h"
#include "formats/table/column_names.h"
#include "formats/table/column_values.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

enum class Content { kMeasure, kOrigin, kFreeText, kId, kModuleNames };

// Whether a column of text has too many different values for them to be categories.
bool IsFreeText(const RawColumn& column) {
  constexpr size_t kFewCategories = 20;
  const size_t distinct = CountDistinct(column);
  const size_t rows = column.cells.size();
  return distinct == rows || distinct > kMaxCategories ||
         (distinct > kFewCategories && 2 * distinct > rows);
}

Content ContentOf(const RawColumn& column) {
  if (IsOriginName(column.name) || column.type == DeclaredType::kDate) return Content::kOrigin;
  const bool is_text = !HoldsNumbers(column);
  if (is_text && IsModuleName(column.name)) return Content::kModuleNames;
  if (is_text && IsFreeText(column)) return Content::kFreeText;
  return column.unnamed || IsIdName(column.name) ? Content::kId : Content::kMeasure;
}

absl::string_view ReasonToLeaveOut(Content content) {
  if (content == Content::kOrigin) return "it tells where a row comes from";
  if (content == Content::kFreeText) return "its texts are too varied to be categories";
  return "it looks like a name or an id";
}

// Per column, whether one of `names` covers it.
std::vector<bool> Covered(const RawTable& table, const std::vector<std::string>& names,
                          absl::string_view option, std::vector<std::string>& notes) {
  std::vector<bool> covered(table.columns.size());
  for (const std::string& name : names) {
    const std::vector<size_t> columns = ColumnsNamed(table, name);
    if (columns.empty())
      notes.push_back(absl::StrCat("There is no column ", Quoted(name), " to ", option, "."));
    for (const size_t column : columns) covered[column] = true;
  }
  return covered;
}

// Whether there are more than `bound` ways to choose `chosen` of `rows`.
bool HasMoreChoicesThan(size_t rows, size_t chosen, double bound) {
  double choices = 1;
  for (size_t i = 0; i < std::min(chosen, rows - chosen) && choices <= bound; ++i) {
    choices *= static_cast<double>(rows - i) / static_cast<double>(i + 1);
  }
  return choices > bound;
}

// If one value marks the rows of `marked_class`, the rows of each class that bear this out. Gaps
// are passed over, unless the mark is itself a gap.
std::optional<std::array<size_t, 2>> RowsMarked(const Column& column, std::span<const int> labels,
                                                int marked_class) {
  double mark = kMissing;
  for (size_t row = 0; row < labels.size() && IsMissing(mark); ++row) {
    if (labels[row] == marked_class) mark = column.values[row];
  }
  std::array<size_t, 2> rows{};
  for (size_t row = 0; row < labels.size(); ++row) {
    const double value = column.values[row];
    if (IsMissing(value) && !IsMissing(mark)) continue;
    if ((value == mark || IsMissing(value)) != (labels[row] == marked_class)) return std::nullopt;
    ++rows[labels[row]];
  }
  return rows;
}

}  // namespace

std::optional<size_t> BestModuleColumn(const RawTable& table,
                                       const std::vector<size_t>& candidates) {
  std::optional<size_t> best;
  std::pair<int, size_t> best_merit;
  for (const size_t column : candidates) {
    const Content content = ContentOf(table.columns[column]);
    const size_t distinct = CountDistinct(table.columns[column]);
    if (distinct < 2 || content == Content::kMeasure || content == Content::kOrigin) continue;
    const std::pair merit(content == Content::kModuleNames ? 2 : content == Content::kFreeText,
                          distinct);
    if (merit > best_merit) {
      best = column;
      best_merit = merit;
    }
  }
  return best;
}

std::optional<size_t> ModuleColumnNamed(const RawTable& table, const std::string& name) {
  const std::vector<size_t> named = ColumnsNamed(table, name);
  if (name.empty() || named.empty()) return std::nullopt;
  // PROMISE tables have the project's name before the module's.
  return BestModuleColumn(table, named).value_or(named.back());
}

absl::StatusOr<ColumnRoles> AssignRoles(const RawTable& table, size_t label,
                                        const TableOptions& options) {
  ColumnRoles roles;
  const std::vector<bool> ignored = Covered(table, options.ignore, "ignore", roles.notes);
  const std::vector<bool> kept = Covered(table, options.keep, "keep", roles.notes);
  roles.module = ModuleColumnNamed(table, options.module);
  if (!options.module.empty() && !roles.module) {
    return table.HeaderError(absl::StrCat("there is no module column ", Quoted(options.module)),
                             absl::StrCat("name another with --module: ", ColumnChoices(table)));
  }

  std::vector<size_t> unused;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const RawColumn& column = table.columns[i];
    if (i == label || (column.unnamed && column.cells.all_text().empty())) continue;
    const bool unwanted = ignored[i] || i == roles.module;
    const bool wanted = kept[i] || (options.ignore_is_complete && !unwanted);
    if (wanted || (!unwanted && ContentOf(column) == Content::kMeasure)) {
      roles.predictors.push_back(i);
      roles.wanted.push_back(wanted);
    } else {
      unused.push_back(i);
    }
  }

  if (!roles.module) roles.module = BestModuleColumn(table, unused);
  for (const size_t i : unused) {
    const RawColumn& column = table.columns[i];
    if (ignored[i]) continue;
    if (i != roles.module) {
      roles.notes.push_back(LeftOutNote(column.name, ReasonToLeaveOut(ContentOf(column))));
    } else if (options.module.empty()) {
      roles.notes.push_back(
          absl::StrCat("Column ", Quoted(column.name), " names the modules and is no predictor."));
    }
  }
  return roles;
}

std::string LeftOutNote(absl::string_view name, absl::string_view reason) {
  return absl::StrCat("Left out ", Quoted(name), ": ", reason, " (--keep uses it).");
}

bool NumbersTheRows(const Column& column) {
  constexpr size_t kFewestRows = 20;
  const std::vector<double>& values = column.values;
  return !column.nominal() && values.size() >= kFewestRows && (values[0] == 0 || values[0] == 1) &&
         std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; }) ==
             values.end();
}

bool CopiesLabel(const Column& column, std::span<const int> labels, size_t candidates) {
  // A name such as defect_num is evidence enough.
  const double odds = IsDefectName(column.name) ? 1 : 1000.0 * static_cast<double>(candidates);
  return std::ranges::any_of(std::array{kClean, kDefective}, [&](int marked_class) {
    const auto rows = RowsMarked(column, labels, marked_class);
    return rows &&
           HasMoreChoicesThan((*rows)[kClean] + (*rows)[kDefective], (*rows)[kDefective], odds);
  });
}

}  // namespace faultgrid
