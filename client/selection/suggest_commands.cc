// The commands of a tester's round: suggest, feedback and undo.

#include <iostream>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/wording.h"
#include "catalog/records.h"
#include "client/cli/report.h"
#include "client/cli/terminal.h"
#include "client/selection/catalog_client.h"
#include "formats/text/input.h"
#include "system/files.h"

namespace faultgrid {
namespace {

constexpr size_t kUsualTop = 20;

void AddReportOptions(Options options, ReportOptions& report) {
  options.Text("--text", "TEXT", report.text,
               "A new report, its summary on the first line; - for standard input");
  options.Text("--bug-team", "NAME", report.team, "The new report's team").Needs("--text");
  options.Text("--bug-component", "NAME", report.component, "The new report's component")
      .Needs("--text");
}

absl::StatusOr<v1::Item> ItemOf(const ReportOptions& report) {
  std::string bytes = *report.text;
  if (bytes == "-") {
    ASSIGN_OR_RETURN(bytes, ReadFile("/dev/stdin"));
  }
  ASSIGN_OR_RETURN(absl::string_view text, TextOf(bytes, "--text"));
  text = absl::StripAsciiWhitespace(text);
  v1::Item item;
  item.set_summary(ValidUtf8(TakeLine(text)));
  item.set_details(ValidUtf8(text));
  item.set_team(ValidUtf8(report.team));
  item.set_component(ValidUtf8(report.component));
  return item;
}

// A text may hold several names, set apart by commas.
void AddAll(std::span<const std::string> texts,
            google::protobuf::RepeatedPtrField<std::string>& field) {
  for (const std::string& text : texts) {
    for (const absl::string_view name : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
      field.Add(ValidUtf8(absl::StripAsciiWhitespace(name)));
    }
  }
}

void PrintSuggestions(const v1::SuggestTestsResponse& response, bool names_bugs,
                      SheetFormat format) {
  Sheet sheet{.title = "suggested-tests",
              .columns = {{"bug"},
                          {"rank"},
                          {"test"},
                          {"score"},
                          {"summary"},
                          {"reason"},
                          {"team"},
                          {"component"}}};
  for (const v1::Suggestion& one : response.suggestions()) {
    sheet.rows.push_back({absl::StrJoin(one.bugs(), " "), int64_t{one.rank()}, one.test(),
                          one.score(), one.summary(), one.reason(), one.team(), one.component()});
  }
  if (IsForPeople(format)) {
    const auto narrow = [&](auto& cells) {
      cells.resize(cells.size() - 2);
      if (!names_bugs) cells.erase(cells.begin());
    };
    narrow(sheet.columns);
    for (std::vector<Cell>& row : sheet.rows) narrow(row);
  }
  WriteSheet(sheet, format, std::cout);
  std::cout.flush();
}

std::string Describe(const v1::Feedback& feedback) {
  std::vector<std::string> parts;
  if (!feedback.relevant().empty())
    parts.push_back(absl::StrJoin(feedback.relevant(), ", ") + " relevant");
  if (!feedback.irrelevant().empty())
    parts.push_back(absl::StrJoin(feedback.irrelevant(), ", ") + " irrelevant");
  if (parts.empty())
    parts.push_back(absl::StrCat("none of ", Counted(feedback.shown_size(), "test"), " relevant"));
  return absl::StrCat("feedback of ", feedback.author(), " on ", feedback.bug(), ": ",
                      absl::StrJoin(parts, "; "));
}

}  // namespace

void Define(Options options, SuggestTestsCommand& command) {
  options.Arguments("KEY", command.keys, "Bugs of the catalog");
  AddReportOptions(options, command.report);
  options.List("--team", "NAMES", command.teams, "Only tests of these teams");
  options.List("--component", "NAMES", command.components, "Only tests of these components");
  options.Flag("--merge", command.merge, "One list for all the bugs, as for a test cycle");
  AddTop(options, command.catalog.job.output, "How many tests; 0 for all (20)");
  options.Text("--method", "NAME", command.method, "auto, or the paper's bpr (auto)");
  options.Text("--list", "NAME", command.list,
               "known-first, new, all, popular or random (known-first)");
  AddSeed(options, command.seed, "Of --list random (0)");
  AddFormat(options, command.catalog.job.output);
  AddAuthor(options, command.catalog);
  AddCatalogOptions(options, command.catalog);
  options.Footer(
      "Examples:\n  faultgrid tests suggest BUG-12\n"
      "  faultgrid tests suggest --text 'Upload hangs when the network drops'\n"
      "  faultgrid tests suggest BUG-10 BUG-11 BUG-12 --merge --top 40");
}

absl::Status Run(const SuggestTestsCommand& command) {
  v1::SuggestTestsRequest request;
  for (const std::string& key : command.keys) request.add_bugs()->set_key(ValidUtf8(key));
  if (command.report.text) {
    ASSIGN_OR_RETURN(*request.add_bugs(), ItemOf(command.report));
  }
  if (request.bugs().empty())
    return absl::InvalidArgumentError("name a bug by its key, or give a report with --text");
  const AnswerOutput& output = command.catalog.job.output;
  request.set_method(ValidUtf8(command.method));
  request.set_list(ValidUtf8(command.list));
  request.set_top(output.top.value_or(kUsualTop));
  AddAll(command.teams, *request.mutable_teams());
  AddAll(command.components, *request.mutable_components());
  request.set_merge(command.merge);
  request.set_seed(command.seed);
  ASSIGN_OR_RETURN(const v1::SuggestTestsResponse response,
                   CatalogClient(command.catalog).Suggest(request));
  PrintSuggestions(response, request.bugs_size() > 1, output.format);
  for (const v1::Duplicate& one : response.duplicates()) {
    Say(absl::StrFormat("%s may be a duplicate of %s (cosine %.2f): %s",
                        one.asked() == kNewReport ? "The report" : one.asked(), one.bug(),
                        one.cosine(), one.summary()));
  }
  for (const std::string& note : response.notes()) Say(note);
  return absl::OkStatus();
}

void Define(Options options, FeedbackCommand& command) {
  options.Arguments("KEY", command.keys,
                    "The bug, unless --text gives it, and then the relevant tests");
  options.Arguments("--relevant", command.relevant, "Tests to run for it, listed or not");
  options.Arguments("--irrelevant", command.irrelevant, "Tests to put last for it");
  options.Arguments("--shown", command.shown, "The list that you saw (your last one for this bug)");
  AddReportOptions(options, command.report);
  options.Text("--key", "KEY", command.new_key, "The key to store the new report by (NEW-n)")
      .Needs("--text");
  AddAuthor(options, command.catalog);
  AddCatalogOptions(options, command.catalog);
  options.Footer(
      "Without any test, it records that none in the list was relevant. It prints the id to undo "
      "it by.\n\n"
      "Example:\n  faultgrid tests feedback BUG-12 TC-302 TC-304 --irrelevant TC-303");
}

absl::Status Run(const FeedbackCommand& command) {
  v1::GiveFeedbackRequest request;
  std::span<const std::string> tests = command.keys;
  if (command.report.text) {
    ASSIGN_OR_RETURN(*request.mutable_bug(), ItemOf(command.report));
    request.mutable_bug()->set_key(ValidUtf8(command.new_key));
  } else if (tests.empty()) {
    return absl::InvalidArgumentError("name a bug by its key, or give a report with --text");
  } else {
    request.mutable_bug()->set_key(ValidUtf8(tests.front()));
    tests = tests.subspan(1);
  }
  AddAll(tests, *request.mutable_relevant());
  AddAll(command.relevant, *request.mutable_relevant());
  AddAll(command.irrelevant, *request.mutable_irrelevant());
  AddAll(command.shown, *request.mutable_shown());
  ASSIGN_OR_RETURN(const auto response,
                   CatalogClient(command.catalog).GiveFeedback(std::move(request)));
  std::cout << response.feedback().id() << "\n";
  Say(absl::StrCat("Recorded the ", Describe(response.feedback()),
                   ". `faultgrid tests undo` takes it back."));
  return absl::OkStatus();
}

void Define(Options options, UndoTestsCommand& command) {
  options.Text("ID", "", command.event,
               "Of any feedback, or of the latest other change (your latest feedback)");
  options.Flag("--detach", command.catalog.job.detach, "Do not wait for training");
  AddAuthor(options, command.catalog);
  AddCatalogOptions(options, command.catalog);
}

absl::Status Run(const UndoTestsCommand& command) {
  CatalogClient client(command.catalog);
  ASSIGN_OR_RETURN(const v1::ListCatalogsResponse before, client.Describe());
  ASSIGN_OR_RETURN(const v1::UndoEventResponse response, client.Undo(command.event));
  Say(absl::StrCat(
      "Took back the ",
      response.has_feedback() ? Describe(response.feedback()) : "change " + response.event(), "."));
  // Jobs that were running before are not this command's to wait for.
  const bool was_busy = !before.catalogs().empty() && !before.catalogs(0).jobs().empty();
  return command.catalog.job.detach || was_busy ? absl::OkStatus() : client.AwaitJobs();
}

}  // namespace faultgrid
