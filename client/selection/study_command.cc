#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/blobs.h"
#include "base/names.h"
#include "base/wording.h"
#include "catalog/update.h"
#include "client/cli/run_job.h"
#include "client/selection/catalog_client.h"
#include "client/selection/updates.h"
#include "engine/selection/protocols.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

// A folder is a set, or holds sets.
absl::StatusOr<std::vector<fs::path>> FindSets(const std::vector<fs::path>& paths) {
  std::vector<fs::path> sets;
  for (const fs::path& path : paths) {
    if (!CatalogFilesIn(path).empty()) {
      sets.push_back(path);
      continue;
    }
    const auto before = std::ssize(sets);
    std::error_code unreadable;
    for (const fs::path& inner : fs::directory_iterator(path, unreadable)) {
      if (!CatalogFilesIn(inner).empty()) sets.push_back(inner);
    }
    std::sort(sets.begin() + before, sets.end());
    if (std::ssize(sets) > before) continue;
    return absl::InvalidArgumentError(
        path.string() +
        " is not a folder with bugs.csv, tests.csv and links.csv, nor does it hold one");
  }
  return sets;
}

// The texts that a catalog encodes first get shards of their own, as they do there.
void AddTexts(const Records& records, bool with_unlinked_bugs, v1::CorpusInfo& set, Blobs& blobs) {
  absl::flat_hash_set<TextId> seen;
  for (const bool unlinked : {false, true}) {
    if (unlinked && !with_unlinked_bugs) break;
    const v1::CatalogContent content = records.TrainingContent(unlinked);
    std::vector<std::string> texts;
    for (const auto* items : {&content.tests(), &content.bugs()}) {
      for (const v1::Item& item : *items) {
        std::string text = TextToEncode(Overlaid({}, item));
        if (seen.insert(IdOfText(text)).second) texts.push_back(std::move(text));
      }
    }
    AddShards(std::move(texts), set, blobs);
  }
}

absl::Status ReadSet(const fs::path& folder, std::optional<DayOrder> day_order, bool needs_times,
                     Records& records) {
  v1::UpdateCatalogRequest request;
  request.set_ignore_mentions(true);
  ASSIGN_OR_RETURN(*request.mutable_content(), ReadCatalogFiles({&folder, 1}, day_order));
  const absl::StatusOr<CatalogUpdate> update = PlanUpdate(records, request);
  if (!update.ok()) return TellProblems(update.status(), folder.string() + " cannot be studied");
  records.Apply(update->event);
  const std::vector<TestLink> links = records.Links();
  if (const auto undated = std::ranges::count(links, 0, &TestLink::time);
      needs_times && undated > 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(folder.string(), " has ", Counted(undated, "link"),
                     " without a time, which the protocol forward needs; ",
                     "add timestamps, or choose --protocols thesis,no-train,paper"));
  }
  if (links.size() >= kLinkFolds) return absl::OkStatus();
  return absl::InvalidArgumentError(folder.string() +
                                    " has fewer links than the ten folds; add more");
}

}  // namespace

void Define(Options options, SelectionStudyCommand& command) {
  options
      .Arguments("PATH", command.paths,
                 "Folders with bugs.csv, tests.csv and links.csv, or a folder of them")
      .Required();
  options.List("--protocols", "NAMES", command.protocols,
               "Of forward, thesis, no-train and paper (all)");
  AddModelOption(options, command.model, "default");
  AddDayOrder(options, command.day_order);
  AddSeed(options, command.seed, "Of BPR's starts and negatives (0)");
  AddStudyOptions(options, command.job);
  options.Footer("Example:\n  faultgrid study tests export/ --protocols forward");
}

absl::Status Run(const SelectionStudyCommand& command) {
  v1::JobSpec job;
  v1::SelectionStudySpec& spec = *job.mutable_selection_study();
  spec.set_seed(command.seed);
  // Only the paper's start "mean" needs the bugs without a link.
  bool with_unlinked_bugs = command.protocols.empty();
  bool needs_times = command.protocols.empty();
  for (const std::string& name : command.protocols) {
    ASSIGN_OR_RETURN(const auto protocol, ParseName<Protocol>(name, kProtocolNames, "protocol"));
    with_unlinked_bugs |= protocol == Protocol::kPaper;
    needs_times |= protocol == Protocol::kForward;
    spec.add_protocols(name);
  }
  ASSIGN_OR_RETURN(const std::vector<fs::path> folders, FindSets(command.paths));
  ASSIGN_OR_RETURN(const auto server, CatalogClient({.name = "-", .job = command.job}).Describe());
  Blobs blobs;
  ASSIGN_OR_RETURN(const v1::ModelChoice model,
                   ChooseModel(command.model, server.no_runtime(), Downloads::kAllowed, blobs));
  spec.set_model(model.blob());

  for (const fs::path& folder : folders) {
    Records records;
    RETURN_IF_ERROR(ReadSet(folder, command.day_order, needs_times, records));
    const v1::CatalogContent content = records.TrainingContent(with_unlinked_bugs);
    v1::CorpusInfo& set = *spec.add_sets();
    set.set_name(ValidUtf8(fs::weakly_canonical(folder).filename().string()));
    if (std::ranges::count(spec.sets(), set.name(), &v1::CorpusInfo::name) > 1)
      set.set_name(ValidUtf8(folder.string()));
    set.set_blob(AddBlob(content.SerializeAsString(), blobs));
    set.set_tests(content.tests_size());
    set.set_links(content.links_size());
    if (!model.blob().empty()) AddTexts(records, with_unlinked_bugs, set, blobs);
  }
  return RunJob(job, blobs, command.job);
}

}  // namespace faultgrid
