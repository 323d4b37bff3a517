#include "formats/table/labels.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "engine/data/dataset.h"
#include "formats/table/column_names.h"
#include "formats/table/column_values.h"
#include "formats/text/input.h"
#include "formats/text/number.h"

namespace faultgrid {
namespace {

constexpr absl::string_view kCountRule = ">0";

// The class that a word such as "buggy" or "non-defective" names.
std::optional<int> ClassOfDefectWord(absl::string_view word) {
  const std::string key = NameKey(word);
  if (key == "clean") return kClean;
  for (const absl::string_view negation : {"non", "not", "no"}) {
    if (absl::StartsWith(key, negation) && IsDefectName(key.substr(negation.size()))) return kClean;
  }
  return IsDefectName(key) ? std::optional(kDefective) : std::nullopt;
}

// The class that a label stands for in any table.
std::optional<int> UsualClass(absl::string_view value) {
  const std::string key = NameKey(value);
  const std::optional<double> number = ParseNumberWithEitherMark(value);
  if (number == 1.0 || key == "true" || key == "t" || key == "yes" || key == "y") return kDefective;
  if (number == 0.0 || key == "false" || key == "f" || key == "no" || key == "n") return kClean;
  return ClassOfDefectWord(value);
}

// Gives a class to each different value of a label column, as it is first met.
class LabelRule {
 public:
  LabelRule(const RawColumn& column, const std::string& positive)
      : positive_(positive),
        is_count_(positive.empty() ? HoldsNumbers(column) : NameKey(positive) == kCountRule) {}

  // Nothing for a value that does not fit the rule.
  std::optional<int> Classify(absl::string_view value) {
    const std::optional<int> label = is_count_ ? OfCount(value) : OfWord(value);
    if (label) values_[*label].emplace_back(value);
    return label;
  }

  bool is_count() const { return is_count_; }

  std::string Meaning() const {
    if (is_count_) return "a count above 0 is defective";
    return absl::StrCat(QuotedList(values_[kDefective]), " is defective and ",
                        QuotedList(values_[kClean]), " is clean");
  }

 private:
  std::optional<int> OfCount(absl::string_view value) const {
    const std::optional<double> count = ParseNumberWithEitherMark(value);
    if (!count) return std::nullopt;
    // Unless the user says so, -1 and 0.03 are not counts of defects.
    if (positive_.empty() && (*count < 0 || *count != std::floor(*count))) return std::nullopt;
    return *count > 0 ? kDefective : kClean;
  }

  std::optional<int> OfWord(absl::string_view value) const {
    if (positive_.empty()) return UsualClass(value);
    if (MeanTheSame(value, positive_)) return kDefective;
    // Yes has one opposite: a third value is a slip, or a count.
    const std::vector<std::string>& clean = values_[kClean];
    if (UsualClass(positive_) && !clean.empty() && !MeanTheSame(value, clean[0]))
      return std::nullopt;
    return kClean;
  }

  std::string positive_;
  bool is_count_;
  // Per class.
  std::vector<std::string> values_[2];
};

absl::StatusOr<std::vector<size_t>> FindCandidates(const RawTable& table,
                                                   const TableOptions& options) {
  if (!options.label.empty()) {
    std::vector<size_t> named = ColumnsNamed(table, options.label);
    if (!named.empty()) return named;
    return table.HeaderError(absl::StrCat("there is no label column ", Quoted(options.label)),
                             absl::StrCat("name another with --label: ", ColumnChoices(table)));
  }
  std::vector<size_t> candidates;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (MayBeLabel(table.columns[i])) candidates.push_back(i);
  }
  for (const std::string& name : options.ignore) {
    for (const size_t column : ColumnsNamed(table, name)) std::erase(candidates, column);
  }
  if (!candidates.empty()) return candidates;
  // WEKA's convention.
  if (table.columns.back().type == DeclaredType::kNominal)
    return std::vector{table.columns.size() - 1};
  return table.HeaderError("cannot tell which column is the label",
                           absl::StrCat("name it with --label: ", ColumnChoices(table)));
}

// Several candidates leave no doubt if they agree on every row. Then a flag goes before a count.
absl::StatusOr<Labels> ReadAgreedLabels(const RawTable& table, std::vector<size_t> candidates,
                                        const std::string& positive) {
  const auto flag =
      std::ranges::find_if(candidates, [&](size_t i) { return !HoldsNumbers(table.columns[i]); });
  if (flag != candidates.end()) std::iter_swap(candidates.begin(), flag);
  absl::StatusOr<Labels> labels = ReadLabels(table, candidates[0], positive);
  const bool agree = std::all_of(candidates.begin() + 1, candidates.end(), [&](size_t column) {
    const absl::StatusOr<Labels> other = ReadLabels(table, column, "");
    return labels.ok() && other.ok() && other->of_row == labels->of_row;
  });
  if (agree) return labels;
  std::vector<std::string> names;
  names.reserve(candidates.size());
  for (const size_t column : candidates) names.push_back(table.columns[column].name);
  return table.HeaderError(absl::StrCat("the label could be any of ", QuotedList(names)),
                           "choose one with --label, under a name that no other column has");
}

absl::Status CheckBothClasses(const RawTable& table, const Labels& labels) {
  const auto count = [&](int label) {
    return static_cast<size_t>(std::ranges::count(labels.of_row, label));
  };
  if (count(kClean) > 0 && count(kDefective) > 0) return absl::OkStatus();
  std::string problem = absl::StrCat("no row is ", count(kDefective) == 0 ? "defective" : "clean",
                                     " by column ", Quoted(table.columns[labels.column].name));
  if (count(kUnlabelled) > 0) {
    absl::StrAppend(&problem, ", which is empty in ", Counted(count(kUnlabelled), "row"));
    if (count(kDefective) > 0) return table.HeaderError(problem, "if empty means clean, fill in 0");
  }
  return table.HeaderError(
      problem, "learning needs rows of both classes: add some, or check --label and --positive");
}

}  // namespace

bool MeanTheSame(absl::string_view a, absl::string_view b) {
  const std::optional<double> number = ParseNumberWithEitherMark(a);
  return absl::EqualsIgnoreCase(a, b) || (number && number == ParseNumberWithEitherMark(b)) ||
         (UsualClass(a) && UsualClass(a) == UsualClass(b));
}

bool MayBeLabel(const RawColumn& column) {
  if (IsDefectName(column.name)) return true;
  // "class" may also name a class of the program, so its values must speak for it.
  const bool is_class = IsLabelName(column.name) && IsModuleName(column.name);
  if (IsLabelName(column.name) && !is_class) return true;
  bool has_value = false;
  for (size_t row = 0; row < column.cells.size(); ++row) {
    if (column.IsMissing(row)) continue;
    if (!(is_class ? UsualClass : ClassOfDefectWord)(column.cells[row])) return false;
    has_value = true;
  }
  return has_value;
}

absl::StatusOr<Labels> ReadLabels(const RawTable& table, size_t column,
                                  const std::string& positive) {
  const RawColumn& raw = table.columns[column];
  LabelRule rule(raw, positive);
  absl::flat_hash_map<absl::string_view, int> known;
  Labels labels{column, std::vector(table.rows(), kUnlabelled)};
  for (size_t row = 0; row < table.rows(); ++row) {
    if (raw.IsMissing(row)) continue;
    const auto [entry, is_new] = known.try_emplace(raw.cells[row]);
    if (is_new) {
      const std::optional<int> label = rule.Classify(raw.cells[row]);
      if (!label) {
        return table.CellError(column, row, "is not clearly defective or clean",
                               "correct it, name the defective value with --positive ('>0' for a "
                               "count), or choose another column with --label");
      }
      entry->second = *label;
    }
    labels.of_row[row] = entry->second;
  }
  labels.are_counts = rule.is_count();
  labels.meaning = rule.Meaning();
  return labels;
}

absl::StatusOr<Labels> FindLabels(const RawTable& table, const TableOptions& options) {
  ASSIGN_OR_RETURN(std::vector<size_t> candidates, FindCandidates(table, options));
  ASSIGN_OR_RETURN(Labels labels, ReadAgreedLabels(table, std::move(candidates), options.positive));
  RETURN_IF_ERROR(CheckBothClasses(table, labels));
  return labels;
}

std::vector<double> CountDefects(const RawTable& table, const Labels& labels) {
  std::vector<double> defects(table.rows());
  for (size_t row = 0; row < defects.size(); ++row) {
    const int label = labels.of_row[row];
    defects[row] = label == kUnlabelled ? kMissing : label;
    if (label == kDefective && labels.are_counts) {
      defects[row] = ParseNumberWithEitherMark(table.columns[labels.column].cells[row]).value_or(1);
    }
  }
  return defects;
}

}  // namespace faultgrid
