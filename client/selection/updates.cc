#include "client/selection/updates.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/wording.h"
#include "catalog/csv.h"
#include "client/cli/terminal.h"
#include "client/selection/catalog_client.h"
#include "formats/text/input.h"
#include "system/files.h"
#include "system/interrupt.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

// Such as "3 bugs, 1 link", without the kinds of which there are none.
std::string Describe(const v1::RecordCounts& counts) {
  std::vector<std::string> parts;
  if (counts.bugs() > 0) parts.push_back(Counted(counts.bugs(), "bug"));
  if (counts.tests() > 0) parts.push_back(Counted(counts.tests(), "test"));
  if (counts.links() > 0) parts.push_back(Counted(counts.links(), "link"));
  if (counts.feedback() > 0) parts.push_back(Counted(counts.feedback(), "feedback record"));
  return absl::StrJoin(parts, ", ");
}

void TellChanges(const v1::UpdateCatalogResponse& update) {
  for (const auto& [verb, counts] : {std::pair("Added ", update.added()),
                                     {"Updated ", update.updated()},
                                     {"Removed ", update.removed()}}) {
    if (const std::string what = Describe(counts); !what.empty())
      Say(absl::StrCat(verb, what, "."));
  }
  if (update.mentions() > 0) {
    Say(absl::StrCat("Test keys in the bugs' texts gave ", update.mentions(), " of those links."));
  }
  const std::string content = Describe(update.catalog().counts());
  Say(absl::StrCat(update.event().empty() ? "Nothing is new. " : "", "The catalog ",
                   update.catalog().name(), " has ", content.empty() ? "no records" : content,
                   "."));
}

void TellOfSkippedFiles(const fs::path& folder, const std::vector<fs::path>& read) {
  std::vector<std::string> skipped;
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
    const std::string extension = absl::AsciiStrToLower(file.extension().string());
    if ((extension == ".csv" || extension == ".tsv") && std::ranges::count(read, file) == 0) {
      skipped.push_back(file.filename().string());
    }
  }
  if (skipped.empty()) return;
  Say(absl::StrCat(folder.string(), ": Skipped ", QuotedList(skipped),
                   "; to read other files than bugs, tests, links and feedback, name them."));
}

absl::Status TakeBack(const v1::UpdateCatalogResponse& update, bool is_new, CatalogClient& client) {
  if (update.event().empty()) return absl::CancelledError("interrupted; the catalog's jobs go on");
  RETURN_IF_ERROR(client.Undo(update.event()).status());
  ASSIGN_OR_RETURN(const v1::ListCatalogsResponse list, client.Describe());
  if (is_new && !list.catalogs().empty() && Describe(list.catalogs(0).counts()).empty()) {
    RETURN_IF_ERROR(client.Delete());
  }
  return absl::CancelledError(
      "interrupted, so the catalog is as it was; the same command reuses what has been encoded");
}

void AddUpdateOptions(Options options, CatalogOptions& catalog) {
  options.Flag("--detach", catalog.job.detach, "Do not wait for encoding and training");
  options.Number("--threads", catalog.job.threads, 1, kMaxThreads,
                 "Local workers (one for each CPU)");
  AddAuthor(options, catalog);
  AddCatalogOptions(options, catalog);
}

absl::StatusOr<v1::Link> LinkOf(const std::vector<std::string>& keys) {
  if (keys.size() != 2)
    return absl::InvalidArgumentError("a link takes two keys: a bug's, then a test's");
  v1::Link link;
  link.set_bug(ValidUtf8(keys[0]));
  link.set_test(ValidUtf8(keys[1]));
  return link;
}

}  // namespace

void AddDayOrder(Options options, std::optional<DayOrder>& day_order) {
  options.Choice("--dates", day_order,
                 {{"day-first", DayOrder::kDayFirst}, {"month-first", DayOrder::kMonthFirst}},
                 "How to read 01/02/2024, where the file leaves a doubt");
}

std::vector<fs::path> CatalogFilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
    for (const absl::string_view kind : kRecordKindNames) {
      for (const char* extension : {".csv", ".tsv"}) {
        if (absl::EqualsIgnoreCase(file.filename().string(), absl::StrCat(kind, extension)))
          files.push_back(file);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

absl::StatusOr<v1::CatalogContent> ReadCatalogFiles(std::span<const fs::path> paths,
                                                    std::optional<DayOrder> day_order) {
  v1::CatalogContent content;
  for (const fs::path& path : paths) {
    std::error_code no_folder;
    const auto files = fs::is_directory(path, no_folder) ? CatalogFilesIn(path) : std::vector{path};
    if (files.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          path.string(), " has no bugs.csv, tests.csv or links.csv; name the files themselves"));
    }
    if (files.front() != path) TellOfSkippedFiles(path, files);
    for (const fs::path& file : files) {
      ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file));
      ASSIGN_OR_RETURN(const auto notes, ReadCatalogFile(bytes, file.string(), day_order, content));
      for (const std::string& note : notes) Say(absl::StrCat(file.string(), ": ", note));
    }
  }
  return content;
}

absl::Status TellProblems(const absl::Status& status, const std::string& conclusion) {
  if (!absl::IsInvalidArgument(status)) return status;
  for (const absl::string_view line : absl::StrSplit(status.message(), '\n'))
    Say(std::string(line));
  return {status.code(), conclusion};
}

absl::Status RunUpdate(v1::UpdateCatalogRequest request, const UpdateOptions& how,
                       const CatalogOptions& options) {
  CatalogClient client(options);
  ASSIGN_OR_RETURN(const v1::ListCatalogsResponse before, client.Describe());
  const bool is_new = before.catalogs().empty();
  Blobs blobs;
  if (how.model ||
      (!request.has_removal() && (is_new || before.catalogs(0).model().name().empty()))) {
    ASSIGN_OR_RETURN(*request.mutable_model(),
                     ChooseModel(how.model, before.no_runtime(), how.downloads, blobs));
  }
  CatchInterrupts();
  const auto update = client.Update(std::move(request), blobs);
  if (!update.ok()) return TellProblems(update.status(), "the catalog is as it was");
  if (is_new) Say(absl::StrCat("Made the catalog ", client.name(), "."));
  TellChanges(*update);
  const v1::CatalogSummary& catalog = update->catalog();
  if (!catalog.jobs().empty() && !catalog.model().blob().empty()) {
    Say("Encoding and training have begun; `faultgrid tests suggest` need not wait for them.");
  }
  const bool was_busy = !is_new && !before.catalogs(0).jobs().empty();
  if (!options.job.detach && (how.is_import || !was_busy)) RETURN_IF_ERROR(client.AwaitJobs());
  if (Interrupted()) return TakeBack(*update, is_new, client);
  if (!update->event().empty()) {
    Say(absl::StrCat("`faultgrid tests undo ", update->event(), "` takes this back."));
  }
  return absl::OkStatus();
}

void Define(Options options, ImportTestsCommand& command) {
  options.Arguments(
      "PATH", command.paths,
      "Files of bugs, tests or links, or a folder with bugs.csv, tests.csv, links.csv");
  AddDayOrder(options, command.day_order);
  options.Flag("--no-mentions", command.ignore_mentions,
               "Make no links from test keys in the bugs' texts");
  AddModelOption(options, command.model, "the catalog's");
  AddUpdateOptions(options, command.catalog);
  options.Footer(
      "Importing again updates, and never duplicates. Without a PATH, it changes the model or\n"
      "resumes encoding.\n\nExample:\n  faultgrid tests import export/ --catalog shop");
}

absl::Status Run(const ImportTestsCommand& command) {
  v1::UpdateCatalogRequest request;
  ASSIGN_OR_RETURN(*request.mutable_content(), ReadCatalogFiles(command.paths, command.day_order));
  if (!command.paths.empty() && request.content().ByteSizeLong() == 0) {
    return absl::InvalidArgumentError("the files have headers but no rows");
  }
  request.set_ignore_mentions(command.ignore_mentions);
  return RunUpdate(std::move(request), {.model = command.model, .is_import = true},
                   command.catalog);
}

void Define(Options options, AddTestsCommand& command) {
  using enum RecordWord;
  options
      .Choice("WHAT", command.what, {{"bug", kBug}, {"test", kTest}, {"link", kLink}},
              "bug, test or link")
      .Required();
  options.Arguments("KEY", command.keys, "Its key; for a link, the bug's and the test's")
      .Required();
  options.Text("--summary", "TEXT", command.summary, "One line");
  options.Text("--description,--steps", "TEXT", command.details,
               "A bug's description, or a test's steps");
  options.Text("--team", "NAME", command.team, "Its team");
  options.Text("--component", "NAME", command.component, "Its component");
  options.Flag("--no-mentions", command.ignore_mentions,
               "Make no links from test keys in a bug's text");
  AddModelOption(options, command.model, "the catalog's");
  AddUpdateOptions(options, command.catalog);
  options.Footer(
      "With a key that is there, it changes the fields that are given.\n\nExamples:\n"
      "  faultgrid tests add test TC-7 --summary 'Pay by card' --steps 'Fill the basket...'\n"
      "  faultgrid tests add link BUG-3 TC-7");
}

absl::Status Run(const AddTestsCommand& command) {
  v1::UpdateCatalogRequest request;
  v1::CatalogContent& content = *request.mutable_content();
  if (command.what == RecordWord::kLink) {
    ASSIGN_OR_RETURN(*content.add_links(), LinkOf(command.keys));
  } else {
    if (command.keys.size() > 1)
      return absl::InvalidArgumentError("give one key, and the text with --summary");
    v1::Item& item = *(command.what == RecordWord::kBug ? content.add_bugs() : content.add_tests());
    item.set_key(ValidUtf8(command.keys[0]));
    if (command.summary) item.set_summary(ValidUtf8(*command.summary));
    if (command.details) item.set_details(ValidUtf8(*command.details));
    if (command.team) item.set_team(ValidUtf8(*command.team));
    if (command.component) item.set_component(ValidUtf8(*command.component));
  }
  request.set_ignore_mentions(command.ignore_mentions);
  request.set_default_time(absl::ToUnixSeconds(absl::Now()));
  return RunUpdate(std::move(request), {.model = command.model}, command.catalog);
}

void Define(Options options, RemoveTestsCommand& command) {
  using enum RecordWord;
  options
      .Choice("WHAT", command.what,
              {{"bug", kBug}, {"test", kTest}, {"link", kLink}, {"catalog", kCatalog}},
              "bug, test, link or catalog")
      .Required();
  options
      .Arguments("KEY", command.keys,
                 "Keys; for a link, the bug's and the test's; or a catalog's name")
      .Required();
  AddUpdateOptions(options, command.catalog);
  options.Footer(
      "It prints an id, by which `tests undo ID` brings back anything but a whole catalog.");
}

absl::Status Run(const RemoveTestsCommand& command) {
  if (command.what == RecordWord::kCatalog) {
    if (command.keys.size() > 1) return absl::InvalidArgumentError("name one catalog");
    CatalogClient client({.name = command.keys[0], .job = command.catalog.job});
    ASSIGN_OR_RETURN(const v1::ListCatalogsResponse list, client.Describe());
    if (list.catalogs().empty()) return absl::NotFoundError("there is no catalog " + client.name());
    RETURN_IF_ERROR(client.Delete());
    Say(absl::StrCat("The catalog ", client.name(), " is removed."));
    return absl::OkStatus();
  }
  v1::UpdateCatalogRequest request;
  v1::Removal& removal = *request.mutable_removal();
  if (command.what == RecordWord::kLink) {
    ASSIGN_OR_RETURN(*removal.add_links(), LinkOf(command.keys));
  }
  for (const std::string& key : command.keys) {
    if (command.what == RecordWord::kBug) removal.add_bugs(ValidUtf8(key));
    if (command.what == RecordWord::kTest) removal.add_tests(ValidUtf8(key));
  }
  return RunUpdate(std::move(request), {}, command.catalog);
}

}  // namespace faultgrid
