#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "catalog/csv.h"
#include "formats/table/column_names.h"
#include "formats/table/delimited.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

// As NameKey spells them, the preferred one first.
using Names = absl::Span<const absl::string_view>;
constexpr absl::string_view kKey[] = {"key",         "issuekey",   "testkey", "bugkey",
                                      "testcasekey", "id",         "issueid", "testid",
                                      "bugid",       "testcaseid", "bug",     "test"};
constexpr absl::string_view kTeam[] = {"team"};
constexpr absl::string_view kComponent[] = {"component", "components", "component/s"};
constexpr absl::string_view kSummary[] = {"summary", "title", "name"};
// All of these that a file has are joined.
constexpr absl::string_view kDetails[] = {
    "description",     "details",          "preconditions", "precondition",  "steps",
    "teststeps",       "stepstoreproduce", "action",        "data",          "expectedresult",
    "expectedresults", "expected",         "actualresult",  "actualresults", "actual"};
constexpr absl::string_view kTime[] = {"timestamp", "created", "createdat", "time", "date"};
constexpr absl::string_view kBug[] = {"bug", "bugkey", "bugid"};
constexpr absl::string_view kTest[] = {"test", "testkey", "testid", "testcase"};

template <typename Cells>
bool HasAny(const Cells& header, Names names) {
  return std::ranges::any_of(
      header, [&](absl::string_view cell) { return std::ranges::count(names, NameKey(cell)) > 0; });
}

bool IsHeader(std::span<const absl::string_view> cells) {
  return (HasAny(cells, kKey) && (HasAny(cells, kSummary) || HasAny(cells, kDetails))) ||
         (HasAny(cells, kBug) && (HasAny(cells, kTest) || HasAny(cells, {"relevant"})));
}

// A table whose columns are taken by name, so that the rest can be reported.
class CatalogTable {
 public:
  using Column = std::optional<size_t>;
  using Dates = std::vector<std::optional<int64_t>>;

  CatalogTable(const RawTable& table, std::optional<DayOrder> day_order)
      : table_(table), day_order_(day_order) {
    for (const RawColumn& column : table.columns) untaken_.push_back(NameKey(column.name));
    guarded_ = Take({NameKey(kGuardedColumn)});
  }

  size_t rows() const { return table_.rows(); }
  bool Has(Names names) const { return HasAny(untaken_, names); }

  Column Take(Names names) {
    for (const absl::string_view name : names) {
      const auto found = std::ranges::find(untaken_, name);
      if (found == untaken_.end()) continue;
      found->clear();
      return found - untaken_.begin();
    }
    return std::nullopt;
  }

  std::string Text(Column column, size_t row) const {
    const absl::string_view cell = column ? table_.columns[*column].cells[row] : "";
    // An export has fewer than ten columns.
    const bool is_guarded =
        guarded_ && absl::StartsWith(cell, "'") &&
        absl::StrContains(table_.columns[*guarded_].cells[row], absl::StrCat(*column + 1));
    return std::string(cell.substr(is_guarded ? 1 : 0));
  }

  std::string Origin(size_t row) const {
    return absl::StrCat(Printable(table_.file_name), ":", table_.lines[row]);
  }

  absl::StatusOr<Dates> TakeDates() {
    const Column column = Take(kTime);
    if (!column) return Dates(rows());
    if (day_order_) return ReadDates(*column, *day_order_);
    auto day_first = ReadDates(*column, DayOrder::kDayFirst);
    const auto month_first = ReadDates(*column, DayOrder::kMonthFirst);
    if (day_first.ok() != month_first.ok()) return day_first.ok() ? day_first : month_first;
    for (size_t row = 0; row < rows(); ++row) {
      const absl::string_view cell = table_.columns[*column].cells[row];
      if (day_first.ok() && (*day_first)[row] != (*month_first)[row]) {
        return table_.CellError(*column, row, "may have the day or the month first",
                                "add --dates day-first or --dates month-first");
      }
      // A cell that fails either way is more to blame than one that fails in one order.
      if (!day_first.ok() && !cell.empty() && !DateReader(DayOrder::kDayFirst).Read(cell) &&
          !DateReader(DayOrder::kMonthFirst).Read(cell)) {
        return NoDate(*column, row);
      }
    }
    return day_first;
  }

  std::vector<std::string> Untaken() const {
    std::vector<std::string> names;
    for (size_t i = 0; i < untaken_.size(); ++i) {
      if (!untaken_[i].empty()) names.push_back(table_.columns[i].name);
    }
    return names;
  }

 private:
  absl::Status NoDate(size_t column, size_t row) const {
    return table_.CellError(column, row, "cannot be read as a date",
                            "write it as 2024-03-31 or 2024-03-31T14:15:00Z");
  }

  absl::StatusOr<Dates> ReadDates(size_t column, DayOrder order) const {
    DateReader reader(order);
    Dates dates(rows());
    for (size_t row = 0; row < rows(); ++row) {
      const absl::string_view cell = table_.columns[column].cells[row];
      if (cell.empty()) continue;
      dates[row] = reader.Read(cell);
      if (!dates[row]) return NoDate(column, row);
    }
    return dates;
  }

  const RawTable& table_;
  const std::optional<DayOrder> day_order_;
  // The NameKey of each column, or empty once it is taken.
  std::vector<std::string> untaken_;
  Column guarded_;
};

// `kind` is that of the rows whose issue type does not say.
absl::Status ReadItems(CatalogTable& table, RecordKind kind, v1::CatalogContent& content) {
  const auto type = table.Take({"issuetype"});
  const auto key = table.Take(kKey);
  const auto team = table.Take(kTeam);
  const auto component = table.Take(kComponent);
  const auto summary = table.Take(kSummary);
  std::vector<size_t> details;
  while (const auto column = table.Take(kDetails)) details.push_back(*column);
  ASSIGN_OR_RETURN(const auto dates, table.TakeDates());
  v1::Item* item = nullptr;
  bool is_test = false;
  for (size_t row = 0; row < table.rows(); ++row) {
    // Test tools write a row for each step, and the key and the summary in the first only.
    if (!is_test || !table.Text(key, row).empty() || !table.Text(summary, row).empty()) {
      const std::string type_name = NameKey(table.Text(type, row));
      is_test = type_name == "test" || type_name == "testcase" ||
                (kind == RecordKind::kTests && type_name != "bug" && type_name != "defect");
      item = is_test ? content.add_tests() : content.add_bugs();
      item->set_origin(table.Origin(row));
      item->set_key(table.Text(key, row));
      if (team) item->set_team(table.Text(team, row));
      if (component) item->set_component(table.Text(component, row));
      if (summary) item->set_summary(table.Text(summary, row));
      if (dates[row]) item->set_created(*dates[row]);
    }
    for (const size_t column : details) {
      const std::string part = table.Text(column, row);
      absl::StrAppend(item->mutable_details(), item->details().empty() || part.empty() ? "" : "\n",
                      part);
    }
  }
  return absl::OkStatus();
}

absl::Status ReadLinks(CatalogTable& table, v1::CatalogContent& content) {
  const auto bug = table.Take(kBug);
  const auto test = table.Take(kTest);
  ASSIGN_OR_RETURN(const auto dates, table.TakeDates());
  for (size_t row = 0; row < table.rows(); ++row) {
    v1::Link& link = *content.add_links();
    link.set_origin(table.Origin(row));
    link.set_bug(table.Text(bug, row));
    link.set_test(table.Text(test, row));
    if (dates[row]) link.set_time(*dates[row]);
  }
  return absl::OkStatus();
}

absl::Status ReadFeedback(CatalogTable& table, v1::CatalogContent& content) {
  const auto id = table.Take({"id"});
  const auto author = table.Take({"author"});
  const auto bug = table.Take(kBug);
  const auto relevant = table.Take({"relevant"});
  const auto irrelevant = table.Take({"irrelevant"});
  const auto shown = table.Take({"shown"});
  ASSIGN_OR_RETURN(const auto dates, table.TakeDates());
  for (size_t row = 0; row < table.rows(); ++row) {
    v1::Feedback& one = *content.add_feedback();
    one.set_origin(table.Origin(row));
    one.set_id(table.Text(id, row));
    one.set_time(dates[row].value_or(0));
    one.set_author(table.Text(author, row));
    one.set_bug(table.Text(bug, row));
    for (const auto& [column, keys] : {std::pair(relevant, one.mutable_relevant()),
                                       {irrelevant, one.mutable_irrelevant()},
                                       {shown, one.mutable_shown()}}) {
      const std::vector<std::string> lines =
          absl::StrSplit(table.Text(column, row), '\n', absl::SkipWhitespace());
      keys->Add(lines.begin(), lines.end());
    }
  }
  return absl::OkStatus();
}

std::optional<RecordKind> KindOf(const CatalogTable& table, const std::string& file_name) {
  if (table.Has(kBug) && table.Has({"relevant"})) return RecordKind::kFeedback;
  if (table.Has(kBug) && table.Has(kTest)) return RecordKind::kLinks;
  const std::string name = absl::AsciiStrToLower(std::filesystem::path(file_name).stem().string());
  const auto says = [&](std::initializer_list<absl::string_view> words) {
    // "latest" says nothing of tests.
    const std::vector<std::string> parts = absl::StrSplit(name, absl::ByAnyChar(" -_.()"));
    return std::ranges::any_of(words, [&](absl::string_view word) {
      return std::ranges::any_of(
          parts, [&](const std::string& part) { return absl::StartsWith(part, word); });
    });
  };
  const bool says_bugs = says({"bug", "issue", "defect"});
  const bool says_tests = says({"test", "case"});
  if (says_bugs != says_tests) return says_bugs ? RecordKind::kBugs : RecordKind::kTests;
  const bool has_steps = table.Has({"steps", "teststeps", "action"});
  if (has_steps == table.Has({"description"})) return std::nullopt;
  return has_steps ? RecordKind::kTests : RecordKind::kBugs;
}

absl::Status CheckUtf8(const RawTable& table) {
  for (size_t column = 0; column < table.columns.size(); ++column) {
    for (size_t row = 0; row < table.rows(); ++row) {
      const absl::string_view cell = table.columns[column].cells[row];
      if (std::ranges::all_of(cell, absl::ascii_isascii) || ValidUtf8(cell) == cell) continue;
      return table.CellError(column, row, "is not UTF-8 text", "save the file as UTF-8");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ReadCatalogFile(absl::string_view bytes,
                                                         const std::string& file_name,
                                                         std::optional<DayOrder> day_order,
                                                         v1::CatalogContent& content) {
  ASSIGN_OR_RETURN(const absl::string_view text, TextOf(bytes, file_name));
  ASSIGN_OR_RETURN(const RawTable raw,
                   ReadDelimited(text, file_name, IsHeader, "key and summary, or bug and test"));
  RETURN_IF_ERROR(CheckUtf8(raw));
  CatalogTable table(raw, day_order);
  const std::optional<RecordKind> kind = KindOf(table, file_name);
  if (!kind) {
    return raw.HeaderError("the columns do not show whether these are bugs or tests",
                           "name the file bugs.csv or tests.csv");
  }
  if (kind == RecordKind::kBugs || kind == RecordKind::kTests)
    RETURN_IF_ERROR(ReadItems(table, *kind, content));
  if (kind == RecordKind::kLinks) RETURN_IF_ERROR(ReadLinks(table, content));
  if (kind == RecordKind::kFeedback) RETURN_IF_ERROR(ReadFeedback(table, content));

  std::vector<std::string> notes = raw.notes;
  if (const std::vector<std::string> left = table.Untaken(); !left.empty()) {
    notes.push_back(absl::StrCat("Left out the columns ", QuotedList(left), "."));
  }
  return notes;
}

}  // namespace faultgrid
