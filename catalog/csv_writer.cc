#include <initializer_list>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "catalog/csv.h"

namespace faultgrid {
namespace {

void AppendCell(std::string* csv, absl::string_view text) {
  const char* guard = LooksLikeFormula(text) ? "'" : "";
  if (text.find_first_of(",;\t|\"\r\n") == absl::string_view::npos) {
    absl::StrAppend(csv, guard, text);
  } else {
    absl::StrAppend(csv, "\"", guard, absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
  }
}

std::string Record(std::initializer_list<absl::string_view> cells) {
  return absl::StrJoin(cells, ",", AppendCell) + "\r\n";
}

}  // namespace

std::string WriteCatalogFile(const v1::CatalogContent& content, RecordKind kind) {
  if (kind == RecordKind::kLinks) {
    std::string csv = Record({"bug", "test", "timestamp"});
    for (const v1::Link& link : content.links()) {
      csv += Record({link.bug(), link.test(), link.has_time() ? FormatDate(link.time()) : ""});
    }
    return csv;
  }
  if (kind == RecordKind::kFeedback) {
    std::string csv =
        Record({"id", "timestamp", "author", "bug", "relevant", "irrelevant", "shown"});
    for (const v1::Feedback& one : content.feedback()) {
      csv += Record({one.id(), FormatDate(one.time()), one.author(), one.bug(),
                     absl::StrJoin(one.relevant(), "\n"), absl::StrJoin(one.irrelevant(), "\n"),
                     absl::StrJoin(one.shown(), "\n")});
    }
    return csv;
  }
  const bool bugs = kind == RecordKind::kBugs;
  std::string csv =
      Record({"key", "team", "component", "summary", bugs ? "description" : "steps", "created"});
  for (const v1::Item& item : bugs ? content.bugs() : content.tests()) {
    csv += Record({item.key(), item.team(), item.component(), item.summary(), item.details(),
                   item.has_created() ? FormatDate(item.created()) : ""});
  }
  return csv;
}

}  // namespace faultgrid
