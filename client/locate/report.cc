#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/wording.h"
#include "client/locate/view.h"

namespace faultgrid {
namespace {

using List = v1::FaultRanking::List;

// Unless all is asked for.
constexpr int kPlacesOfFault = 3;
constexpr int kNamedTests = 4;
constexpr size_t kCodeBytes = 70;
constexpr size_t kMessageBytes = 160;

std::string Clipped(absl::string_view text, size_t bytes) {
  return absl::StrCat(FirstBytes(text, bytes), text.size() > bytes ? "..." : "");
}

std::string Listed(const google::protobuf::RepeatedPtrField<std::string>& tests, bool all) {
  const int named = all ? tests.size() : std::min(tests.size(), kNamedTests);
  return absl::StrJoin(tests.begin(), tests.begin() + named, ", ") +
         (named < tests.size() ? absl::StrCat(" and ", tests.size() - named, " more") : "");
}

const char* NounOf(const RankingView& view) {
  if (view.spec.granularity() == v1::GRANULARITY_FUNCTION) return "function";
  return view.spec.granularity() == v1::GRANULARITY_FILE ? "file" : "line";
}

// A line whose file is at hand is named so that an editor can open it.
std::string NameOf(RankingView& view, const CodeLocation& place) {
  const auto path = view.sources.Find(place.file);
  if (!path || view.spec.granularity() != v1::GRANULARITY_UNSPECIFIED) return place.name;
  return absl::StrCat(path->string(), ":", place.line);
}

std::string CodeOf(RankingView& view, const CodeLocation& place) {
  if (view.spec.granularity() != v1::GRANULARITY_UNSPECIFIED) return "";
  const absl::string_view line = view.sources.LineOf(place.file, place.line);
  return Clipped(absl::StrReplaceAll(absl::StripAsciiWhitespace(line), {{"\t", " "}}), kCodeBytes);
}

void ReportList(RankingView& view, const List& list, int shown, Report& report) {
  // One more row takes no more room than saying that it is missing.
  if (shown > 0 && shown < list.places_size() &&
      std::cmp_equal(list.ranks(shown - 1) + list.tied(shown - 1) - 1, shown + 1)) {
    ++shown;
  }
  const bool is_merged = &list == &view.ranking.merged();
  const bool as_chances = !is_merged && view.ranking.has_chances();
  Sheet sheet{
      .columns = {{"rank"}, {as_chances ? "chance" : "score"}, {"fault"}, {"location"}, {"code"}}};
  for (int i = 0; i < shown; ++i) {
    const CodeLocation& place = view.places[list.places(i)];
    const uint32_t last = list.ranks(i) + list.tied(i) - 1;
    sheet.rows.push_back(
        {absl::StrCat(list.ranks(i), list.tied(i) > 1 ? absl::StrCat("-", last) : ""),
         as_chances ? Cell(absl::StrFormat("%3.0f%%", 100 * list.scores(i))) : Cell(list.scores(i)),
         is_merged ? view.FaultAt(list.places(i)) : "", NameOf(view, place), CodeOf(view, place)});
  }
  for (size_t column = sheet.columns.size(); column-- > 0;) {
    const auto is_blank = [&](const std::vector<Cell>& row) { return row[column] == Cell(""); };
    if (!std::ranges::all_of(sheet.rows, is_blank)) continue;
    sheet.columns.erase(sheet.columns.begin() + column);
    for (std::vector<Cell>& row : sheet.rows) row.erase(row.begin() + column);
  }
  if (shown == 0) return;
  report.Table(sheet);
  const uint32_t tied = list.tied(shown - 1);
  if (const uint32_t unseen = list.ranks(shown - 1) + tied - 1 - shown; unseen > 0) {
    report.Line(absl::StrCat(Counted(tied, NounOf(view)), " are tied for that rank; ", unseen,
                             " are not shown."));
  }
}

}  // namespace

void ReportFaults(RankingView& view, Report& report) {
  const v1::RunInfo& run = view.spec.run();
  const std::string tests = Counted(run.failed() + run.passed(), "test");
  if (run.failed() == 0) {
    return report.Part(
        absl::StrCat("No test fails, of ", tests, ", so there is nothing to locate."));
  }
  const int faults = view.ranking.faults_size();
  const char* verdict = view.spec.triggers().empty() ? " They point to " : " The triggers name ";
  report.Part(
      absl::StrCat(run.failed(), " of ", tests, run.failed() == 1 ? " fails." : " fail.",
                   faults == 0 ? "" : absl::StrCat(verdict, Counted(faults, "fault"), ".")));
  if (std::cmp_equal(view.ranking.unexplained_size(), run.failed())) return;

  for (const v1::FaultRanking::Fault& fault : view.ranking.faults()) {
    report.Part(absl::StrCat("Fault ", fault.name(), " explains ",
                             Counted(fault.failures_size(), "failure"), ": ",
                             Listed(fault.failures(), view.top == 0)));
    if (!fault.message().empty())
      report.Line("Symptom: " + Clipped(fault.message(), kMessageBytes));
    if (!fault.related().empty()) {
      report.Line(absl::StrCat("It shares a symptom with fault ",
                               absl::StrJoin(fault.related(), ", "), "."));
    }
    const int shown = view.Shown(fault.list());
    ReportList(view, fault.list(),
               view.top == 0 || faults == 1 ? shown : std::min(shown, kPlacesOfFault), report);
  }
  if (faults == 1) return;
  report.Part(absl::StrCat("Read in this order (", view.spec.method(), ", of ",
                           Counted(view.places.size(), NounOf(view)), "):"));
  ReportList(view, view.ranking.merged(), view.Shown(view.ranking.merged()), report);
}

std::vector<std::string> RemarksOn(const RankingView& view) {
  std::vector<std::string> remarks(view.spec.notes().begin(), view.spec.notes().end());
  if (view.ranking.unexplained().empty()) return remarks;
  remarks.push_back(absl::StrCat("Unexplained, for lack of coverage in the ranked code: ",
                                 Listed(view.ranking.unexplained(), view.top == 0), "."));
  return remarks;
}

}  // namespace faultgrid
