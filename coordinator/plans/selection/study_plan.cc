#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/names.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "coordinator/plans/selection/figures.h"
#include "coordinator/plans/selection/plans.h"
#include "engine/selection/bpr.h"
#include "engine/selection/protocols.h"
#include "protocol/selection_algorithms.h"

namespace faultgrid {
namespace {

constexpr int kMaxSets = 100;

// The tasks of one set.
struct SetStudy {
  // Empty until every task has its result.
  std::vector<FoldScores> NeedFolds(Protocol protocol, bool text_only) const {
    std::vector<absl::string_view> groups = {"auto", "baselines"};
    if (!spec.model().empty()) groups.insert(groups.begin() + 1, "bpr");
    if (protocol == Protocol::kPaper) groups.assign(kBprStartNames.begin(), kBprStartNames.end());
    std::vector<FoldScores> folds;
    bool complete = true;
    // The first fold has no past to learn from.
    for (uint32_t fold = protocol == Protocol::kForward ? 1 : 0; fold < kLinkFolds; ++fold) {
      folds.push_back({fold});
      for (const absl::string_view methods : groups) {
        const auto result = NeedFold(protocol, fold, std::string(methods), text_only);
        complete &= result.has_value();
        if (result) folds.back().scores.MergeFrom(result->selection_scores());
      }
    }
    return complete ? folds : std::vector<FoldScores>();
  }

  std::optional<v1::TaskResult> NeedFold(Protocol protocol, uint32_t fold,
                                         const std::string& methods, bool text_only) const {
    v1::Task task;
    task.set_algorithm(ScoreSelectionAlgorithm());
    v1::ScoreSelectionTask& part = *task.mutable_score_selection();
    *part.mutable_corpus() = blobs;
    part.set_protocol(std::string(kProtocolNames[static_cast<int>(protocol)]));
    part.set_fold(fold);
    part.set_methods(methods);
    part.set_text_only(text_only);
    double seconds = MixSeconds(set);
    if (methods == "baselines") {
      part.mutable_corpus()->clear_vectors();
    } else if (methods != "auto") {
      part.set_seed(spec.seed());
      seconds = BprSeconds(set);
    }
    return context.Need(task, seconds,
                        absl::StrCat(methods, " on fold ", fold + 1, " of ", set.name(), ", ",
                                     part.protocol(), ","));
  }

  const v1::SelectionStudySpec& spec;
  const v1::CorpusInfo& set;
  const v1::CorpusBlobs& blobs;
  PlanContext& context;
};

}  // namespace

absl::Status PlanSelectionStudy(const v1::SelectionStudySpec& spec, PlanContext& context) {
  if (spec.sets().empty() || spec.sets_size() > kMaxSets) {
    return absl::InvalidArgumentError("a study needs 1 to 100 sets");
  }
  std::set<Protocol> protocols;
  for (const std::string& name : spec.protocols()) {
    ASSIGN_OR_RETURN(const auto protocol, ParseName<Protocol>(name, kProtocolNames, "protocol"));
    protocols.insert(protocol);
  }
  if (spec.model().empty() && protocols.contains(Protocol::kPaper)) {
    return absl::InvalidArgumentError("the protocol paper needs a text model");
  }
  if (protocols.empty()) {
    protocols = {Protocol::kForward, Protocol::kThesis, Protocol::kNoTrain};
    if (!spec.model().empty()) protocols.insert(Protocol::kPaper);
  }
  context.SetTitle("study of test selection on " + Counted(spec.sets_size(), "set"));
  v1::StudyAnswer& answer = *context.answer().mutable_study();
  answer.add_notes(
      "A protocol with :text leaves teams and components out, and one with :last-5 covers the last "
      "five folds. cold_ covers the links whose test has no training link.");
  if (spec.model().empty()) {
    answer.add_notes("Without a text model, auto goes without embeddings, and bpr is left out.");
  }

  for (const v1::CorpusInfo& set : spec.sets()) {
    RETURN_IF_ERROR(context.RequireBlob(set.blob()));
    RETURN_IF_ERROR(CheckCorpus(set, spec.model(), context));
    v1::PreparedCatalog encoded;
    const std::optional<v1::CorpusBlobs> blobs = NeedEncoding(set, spec.model(), encoded, context);
    if (!blobs) continue;
    const SetStudy study{spec, set, *blobs, context};
    for (const Protocol protocol : protocols) {
      const std::string name(kProtocolNames[static_cast<int>(protocol)]);
      if (protocol == Protocol::kPaper) {
        AddPaperFigures({set.name(), name}, study.NeedFolds(protocol, false), answer);
        continue;
      }
      AddPooledFigures({set.name(), name}, study.NeedFolds(protocol, false), answer);
      AddPooledFigures({set.name(), name + ":text"}, study.NeedFolds(protocol, true), answer);
    }
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
