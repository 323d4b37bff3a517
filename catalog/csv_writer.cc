#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "catalog/csv.h"

namespace faultgrid {
namespace {

using Rows = std::vector<std::vector<std::string>>;

bool IsFormula(absl::string_view text) {
  return !text.empty() && absl::StrContains("=+-@", text[0]);
}

void AppendCell(std::string* csv, absl::string_view text) {
  const char* guard = IsFormula(text) ? "'" : "";
  if (text.find_first_of(",;\t|\"\r\n") == absl::string_view::npos) {
    absl::StrAppend(csv, guard, text);
  } else {
    absl::StrAppend(csv, "\"", guard, absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
  }
}

// The header comes first.
Rows RowsOf(const v1::CatalogContent& content, RecordKind kind) {
  Rows rows;
  if (kind == RecordKind::kLinks) {
    rows.push_back({"bug", "test", "timestamp"});
    for (const v1::Link& link : content.links()) {
      rows.push_back({link.bug(), link.test(), link.has_time() ? FormatDate(link.time()) : ""});
    }
  } else if (kind == RecordKind::kFeedback) {
    rows.push_back({"id", "timestamp", "author", "bug", "relevant", "irrelevant", "shown"});
    for (const v1::Feedback& one : content.feedback()) {
      rows.push_back({one.id(), FormatDate(one.time()), one.author(), one.bug(),
                      absl::StrJoin(one.relevant(), "\n"), absl::StrJoin(one.irrelevant(), "\n"),
                      absl::StrJoin(one.shown(), "\n")});
    }
  } else {
    const bool bugs = kind == RecordKind::kBugs;
    rows.push_back(
        {"key", "team", "component", "summary", bugs ? "description" : "steps", "created"});
    for (const v1::Item& item : bugs ? content.bugs() : content.tests()) {
      rows.push_back({item.key(), item.team(), item.component(), item.summary(), item.details(),
                      item.has_created() ? FormatDate(item.created()) : ""});
    }
  }
  return rows;
}

}  // namespace

std::string WriteCatalogFile(const v1::CatalogContent& content, RecordKind kind) {
  Rows rows = RowsOf(content, kind);
  if (std::ranges::any_of(rows,
                          [](const auto& row) { return std::ranges::any_of(row, IsFormula); })) {
    for (std::vector<std::string>& row : rows) {
      std::vector<size_t> guarded;
      for (size_t i = 0; i < row.size(); ++i) {
        if (IsFormula(row[i])) guarded.push_back(i + 1);
      }
      row.push_back(absl::StrJoin(guarded, " "));
    }
    rows.front().back() = std::string(kGuardedColumn);
  }
  std::string csv;
  for (const auto& row : rows) absl::StrAppend(&csv, absl::StrJoin(row, ",", AppendCell), "\r\n");
  return csv;
}

}  // namespace faultgrid
