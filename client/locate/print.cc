#include "client/locate/print.h"

#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/wording.h"
#include "client/cli/terminal.h"
#include "client/locate/view.h"
#include "formats/output/sarif.h"
#include "protocol/spectrum_message.h"

namespace faultgrid {
namespace {

using Json = nlohmann::ordered_json;
using List = v1::FaultRanking::List;

constexpr size_t kUsualTop = 10;

Cell TextOrNothing(const std::string& text) { return text.empty() ? Cell() : Cell(text); }

// The file under the root of the sources, if it is found there.
std::string FileOf(RankingView& view, const CodeLocation& place) {
  return ValidUtf8(view.sources.Find(place.file).value_or(place.file).string());
}

Sheet SheetOf(RankingView& view, const List& list) {
  Sheet sheet{
      .title = "faultgrid-locate",
      .columns = {{"rank"}, {"location"}, {"score"}, {"fault"}, {"tied"}, {"file"}, {"line"}}};
  for (int i = 0; i < view.Shown(list); ++i) {
    const CodeLocation& place = view.places[list.places(i)];
    sheet.rows.push_back({int64_t{list.ranks(i)}, place.name, list.scores(i),
                          TextOrNothing(view.FaultAt(list.places(i))), int64_t{list.tied(i)},
                          TextOrNothing(FileOf(view, place)),
                          place.line == 0 ? Cell() : Cell(int64_t{place.line})});
  }
  return sheet;
}

Json JsonOf(const Sheet& sheet) {
  Json rows = Json::array();
  for (const std::vector<Cell>& cells : sheet.rows) {
    Json& row = rows.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) {
      Json& value = row[sheet.columns[i].name];
      std::visit(
          [&]<typename Type>(const Type& cell) {
            if constexpr (!std::is_same_v<Type, std::monostate>) value = cell;
          },
          cells[i]);
    }
  }
  return rows;
}

Json JsonOf(const google::protobuf::RepeatedPtrField<std::string>& texts) {
  return std::vector<std::string>(texts.begin(), texts.end());
}

void WriteJson(RankingView& view) {
  Json faults = Json::array();
  for (const v1::FaultRanking::Fault& fault : view.ranking.faults()) {
    Json list = JsonOf(SheetOf(view, fault.list()));
    for (Json& row : list) row.erase("fault");
    faults.push_back({{"fault", fault.name()},
                      {"failures", JsonOf(fault.failures())},
                      {"message", fault.message()},
                      {"related", JsonOf(fault.related())},
                      {"ranking", std::move(list)}});
  }
  const Json answer = {{"method", view.spec.method()},
                       {"passed", view.spec.run().passed()},
                       {"failed", view.spec.run().failed()},
                       {"faults", std::move(faults)},
                       {"unexplained", JsonOf(view.ranking.unexplained())},
                       {"notes", JsonOf(view.spec.notes())},
                       {"ranking", JsonOf(SheetOf(view, view.ranking.merged()))}};
  std::cout << answer.dump(2, ' ', /*ensure_ascii=*/true) << "\n";
}

void WriteFindings(RankingView& view) {
  const List& list = view.ranking.merged();
  std::vector<Finding> findings;
  for (int i = 0; i < view.Shown(list) && list.scores(i) > 0; ++i) {
    const CodeLocation& place = view.places[list.places(i)];
    std::string message = absl::StrCat("Suspect number ", list.ranks(i));
    if (list.tied(i) > 1)
      absl::StrAppend(&message, ", tied with ", Counted(list.tied(i) - 1, "other"));
    if (const uint32_t number = view.ranking.fault_of(list.places(i)); number > 0) {
      const v1::FaultRanking::Fault& fault = view.ranking.faults(number - 1);
      absl::StrAppend(&message, ". It may be fault ", fault.name(), ", which explains ",
                      Counted(fault.failures_size(), "failure"), ", such as ", fault.failures(0));
    }
    findings.push_back({.file = place.file.empty() ? place.name : FileOf(view, place),
                        .line = place.line == 0 ? std::nullopt : std::optional<size_t>(place.line),
                        .logical_name = place.function,
                        .rank = list.ranks(i),
                        .message = message + ".",
                        .properties = {{"score", list.scores(i)},
                                       {"fault", TextOrNothing(view.FaultAt(list.places(i)))}}});
  }
  WriteSarif(
      {.id = "suspected-fault",
       .title = "Suspected cause of failing tests",
       .description = "Which tests run this code, and how they fail, suggest that it is wrong.",
       .help = "Read the suspects in the order of their numbers, mend a fault, and run the "
               "tests again."},
      findings, std::cout);
}

}  // namespace

absl::Status PrintRanking(const v1::LocateSpec& spec, const v1::FaultRanking& ranking,
                          const AnswerOutput& output) {
  const bool for_people = !output.sarif && IsForPeople(output.format);
  RankingView view{.spec = spec,
                   .ranking = ranking,
                   .sources = SourceTree(output.source_root),
                   .top = output.top.value_or(for_people || output.sarif ? kUsualTop : 0)};
  ASSIGN_OR_RETURN(view.places, FromMessage(ranking.places()));
  Report report(output.format, std::cout);
  if (for_people) {
    ReportFaults(view, report);
  } else if (output.sarif) {
    WriteFindings(view);
  } else if (output.format == SheetFormat::kJson) {
    WriteJson(view);
  } else {
    WriteSheet(SheetOf(view, ranking.merged()), output.format, std::cout);
  }
  std::cout.flush();
  if (!for_people && spec.run().failed() == 0) Say("No test fails, so there is nothing to locate.");
  // A summary for CI must hold its own caveats.
  const bool is_summary = for_people && output.format == SheetFormat::kMarkdown;
  for (const std::string& remark : RemarksOn(view)) is_summary ? report.Line(remark) : Say(remark);
  return absl::OkStatus();
}

absl::Status PrintLocate(Client& client, const v1::LocateAnswer& answer,
                         const AnswerOutput& output) {
  if (answer.ranking().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto ranking, client.GetMessage<v1::FaultRanking>(answer.ranking()));
  return PrintRanking(answer.spec(), ranking, output);
}

}  // namespace faultgrid
