#include "coordinator/catalogs/live_catalog.h"

#include <malloc.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "catalog/feedback.h"
#include "catalog/feedback_measures.h"
#include "catalog/learned.h"
#include "catalog/suggestions.h"
#include "catalog/update.h"
#include "coordinator/catalogs/event_log.h"
#include "coordinator/catalogs/preparation.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

constexpr uint32_t kCatalogFormat = 1;
// An update with no more items than this has them encoded on the spot.
constexpr int kFewItems = 16;
constexpr int kLongestRememberedList = 100;

// By the text, so that a report's list is still found once the report has become a stored bug.
std::string IdOfShownList(const std::string& author, const Item& bug) {
  return Digest::Of(absl::StrCat(author, "\n", TextToEncode(bug))).Hex();
}

const v1::Feedback* FindFeedback(const Records& records, const std::string& id) {
  const auto found = std::ranges::find(records.feedback(), id, &v1::Feedback::id);
  return found == records.feedback().end() ? nullptr : &*found;
}

absl::Status NoSuchCatalog(const std::string& name) {
  return absl::NotFoundError(absl::StrCat("there is no catalog ", Quoted(name),
                                          "; `faultgrid tests import FOLDER` makes one, and "
                                          "`faultgrid tests list` names those that exist"));
}

absl::StatusOr<std::string> LatestFeedbackOf(const std::string& author, const Records& records,
                                             const EventLog& log) {
  std::string feedback;
  for (const v1::Feedback& one : records.feedback()) {
    if (one.author() == author) feedback = one.id();
  }
  if (!log.updates().empty()) {
    const EventLog::Entry& update = *log.Find(log.updates().back());
    const EventLog::Entry* given = log.Find(feedback);
    // There is no redo, so what might be a whole import is not undone on a guess.
    if (update.author == author && (given == nullptr || given->number < update.number)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "your latest change is an import, an addition or a removal; to take it back, run "
          "`faultgrid tests undo ",
          log.updates().back(), "`",
          feedback.empty() ? "" : ", and for your latest feedback, give the id ", feedback));
    }
  }
  if (!feedback.empty()) return feedback;
  return absl::NotFoundError(
      absl::StrCat(Quoted(author), " has no feedback to undo; to undo anything else, give its id"));
}

absl::Status CheckUndoable(const std::string& update, const EventLog& log) {
  if (std::ranges::count(log.updates(), update) == 0) {
    return absl::NotFoundError(absl::StrCat("there is nothing to undo by the id ", Quoted(update),
                                            "; `faultgrid tests list feedback` shows ids"));
  }
  std::string later = log.updates().back();
  if (later == update) {
    ASSIGN_OR_RETURN(later, log.FeedbackRestingOn(update));
  }
  if (later.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the change ", update, " stays, since ", later,
                   " came later and may rest on it; undo that first"));
}

}  // namespace

struct LiveCatalog::State {
  State(Store& store, Coordinator& coordinator, const v1::CatalogRecord& record)
      : log(store, record.name(), records), preparation(store, coordinator, records, record) {}

  absl::Status Advance() {
    const absl::StatusOr<Outdated> outdated = preparation.Advance();
    recommenders.Forget(outdated.value_or(Outdated::kLinks));
    return outdated.status();
  }

  v1::CatalogSummary Summary() const {
    v1::CatalogSummary summary;
    summary.set_name(preparation.record().name());
    v1::RecordCounts& counts = *summary.mutable_counts();
    counts.set_bugs(records.bugs().size());
    counts.set_tests(records.tests().size());
    counts.set_links(records.stated_links().size());
    counts.set_feedback(records.feedback().size());
    *summary.mutable_model() = records.model();
    summary.set_encoded(records.CountVectors());
    *summary.mutable_jobs() = preparation.record().jobs();
    *summary.mutable_measures() = MeasureFeedback(records.feedback());
    return summary;
  }

  // Why an answer goes without embeddings, with the remedy. Empty if it has them.
  std::string LackOfEmbeddings(const FreshVectors& fresh) const {
    if (records.model().blob().empty()) {
      return "the catalog has no text model; `faultgrid tests import --model default` gives it one";
    }
    if (!fresh.status().ok()) return std::string(fresh.status().message());
    if (records.corpus().test_vectors.Count() == records.tests().size()) return "";
    if (const absl::Status runtime = FindRuntime(); !runtime.ok())
      return std::string(runtime.message());
    return preparation.record().jobs().empty()
               ? "not all tests are encoded; `faultgrid tests import` resumes that"
               : "the tests are still being encoded";
  }

  Records records;
  EventLog log;
  Preparation preparation;
  Recommenders recommenders{records, [this] { return preparation.LoadBpr(); }};
};

LiveCatalog::LiveCatalog(std::string name, Store& store, Coordinator& coordinator,
                         EncoderCache& encoders)
    : name_(std::move(name)), store_(store), coordinator_(coordinator), encoders_(encoders) {}

LiveCatalog::~LiveCatalog() = default;

absl::StatusOr<v1::UpdateCatalogResponse> LiveCatalog::Update(v1::UpdateCatalogRequest request) {
  ASSIGN_OR_RETURN(const v1::CatalogEvent begun, EventLog::Begin(request.header()));
  if (const std::string& model = request.model().blob(); !model.empty()) {
    ASSIGN_OR_RETURN(const Digest hash, Digest::FromBytes(model));
    if (!store_.HasBlob(hash)) return absl::InvalidArgumentError("the text model was not uploaded");
  }
  const absl::MutexLock lock(&mutex_);
  const bool may_create = request.content().ByteSizeLong() > 0;
  RETURN_IF_ERROR(Open(may_create ? IfMissing::kCreate : IfMissing::kFail));
  v1::UpdateCatalogResponse response;
  if (state_->log.Find(begun.id()) == nullptr) {
    ASSIGN_OR_RETURN(CatalogUpdate update, PlanUpdate(state_->records, request));
    request = v1::UpdateCatalogRequest();
    response = std::move(update.report);
    if (update.changes_nothing()) {
      state_->preparation.Resume();
    } else {
      update.event.MergeFrom(begun);
      RETURN_IF_ERROR(CommitUpdate(update.event));
    }
  }
  // The update stands whatever becomes of this, and the next call tries it again.
  state_->Advance().IgnoreError();
  malloc_trim(0);  // An import passes through several copies of itself.
  if (state_->log.Find(begun.id()) != nullptr) response.set_event(begun.id());
  *response.mutable_catalog() = state_->Summary();
  return response;
}

absl::Status LiveCatalog::CommitUpdate(const v1::CatalogEvent& event) {
  const v1::CatalogContent& content = event.content();
  Preparation& preparation = state_->preparation;
  const std::string model = state_->records.model().blob();
  const bool is_small = !event.has_model() && !event.has_removal() && content.feedback().empty() &&
                        content.bugs_size() + content.tests_size() <= kFewItems &&
                        preparation.Tolerate(content.tests_size() + content.links_size());
  std::vector<std::string> texts;
  if (is_small) {
    for (const auto* items : {&content.bugs(), &content.tests()}) {
      for (const v1::Item& item : *items) texts.push_back(TextToEncode(Overlaid({}, item)));
    }
  }
  const FreshVectors fresh(model, texts, encoders_, store_);
  const v1::TextVectors vectors = fresh.All(model);
  Changes changes;
  if (!is_small || !fresh.status().ok()) preparation.Outdate();
  preparation.Save(vectors, changes);
  RETURN_IF_ERROR(state_->log.Append(event, std::move(changes)));
  const bool tests_changed = !content.tests().empty() || !event.removal().tests().empty();
  state_->recommenders.Forget(tests_changed ? Outdated::kTests : Outdated::kLinks);
  return state_->records.Attach({&vectors, 1});
}

absl::StatusOr<v1::SuggestTestsResponse> LiveCatalog::SuggestTests(
    const v1::SuggestTestsRequest& request) {
  if (request.bugs().empty() || std::cmp_greater(request.bugs_size(), kMaxBugsPerRequest)) {
    return absl::InvalidArgumentError("name 1 to 2,000 bugs");
  }
  ASSIGN_OR_RETURN(const FreshVectors fresh, EncodeBugs(request.bugs()));
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  const Records& records = state_->records;
  std::vector<NamedBug> bugs;
  for (const v1::Item& message : request.bugs()) {
    ASSIGN_OR_RETURN(NamedBug bug, ResolveBug(records, message));
    if (!bug.row || std::ranges::count(bugs, bug.row, &NamedBug::row) == 0)
      bugs.push_back(std::move(bug));
  }
  std::vector<BugQuery> queries;
  for (const auto& [item, row] : bugs) {
    const Embedding stored = row ? records.bugs().vector(*row) : Embedding();
    queries.push_back(
        {item, stored ? stored : fresh.Find(records.model().blob(), TextToEncode(item)), row});
  }

  const v1::PreparedCatalog& prepared = state_->preparation.record().prepared();
  auto response = Suggest(request, queries, records, state_->recommenders, MixOf(prepared.mix()));
  const std::string lack = state_->LackOfEmbeddings(fresh);
  if (absl::IsFailedPrecondition(response.status()) && !lack.empty()) {
    return absl::FailedPreconditionError("the method bpr needs embeddings, but " + lack);
  }
  RETURN_IF_ERROR(response.status());
  if (!lack.empty() && records.model().name() != kNoModel) {
    response->add_notes(absl::StrCat("Ranked without embeddings: ", lack, "."));
  } else if (absl::EqualsIgnoreCase(request.method(), "bpr") && prepared.bpr().empty()) {
    response->add_notes("The weights of bpr are not trained yet; they are still the embeddings.");
  }
  if (!request.author().empty() && !request.merge()) {
    RETURN_IF_ERROR(RememberLists(request.author(), queries, *response));
  }
  return response;
}

absl::Status LiveCatalog::RememberLists(const std::string& author,
                                        std::span<const BugQuery> queries,
                                        const v1::SuggestTestsResponse& response) {
  Changes changes;
  auto next = response.suggestions().begin();
  const auto end = response.suggestions().end();
  for (const BugQuery& query : queries) {
    v1::Feedback list;
    list.set_id(IdOfShownList(author, query.report));
    const std::string bug = query.bug ? query.report.key : kNewReport;
    for (uint32_t rank = 1; next != end && next->rank() == rank && next->bugs(0) == bug;
         ++next, ++rank) {
      if (list.shown_size() < kLongestRememberedList) list.add_shown(next->test());
    }
    changes.PutShownList(name_, list);
  }
  return store_.Stage(changes);
}

absl::StatusOr<v1::GiveFeedbackResponse> LiveCatalog::GiveFeedback(
    const v1::GiveFeedbackRequest& request) {
  ASSIGN_OR_RETURN(v1::CatalogEvent event, EventLog::Begin(request.header()));
  google::protobuf::RepeatedPtrField<v1::Item> named;
  *named.Add() = request.bug();
  ASSIGN_OR_RETURN(const FreshVectors fresh, EncodeBugs(named));
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  Records& records = state_->records;
  v1::GiveFeedbackResponse response;
  if (state_->log.Find(event.id()) != nullptr) {
    if (const v1::Feedback* earlier = FindFeedback(records, event.id()))
      *response.mutable_feedback() = *earlier;
    return response;
  }

  RETURN_IF_ERROR(PlanFeedback(records, request, event));
  v1::Feedback& feedback = *event.mutable_content()->mutable_feedback(0);
  if (feedback.shown().empty()) {
    ASSIGN_OR_RETURN(const NamedBug bug, ResolveBug(records, request.bug()));
    const auto list = store_.GetShownList(name_, IdOfShownList(event.author(), bug.item));
    if (list.ok()) *feedback.mutable_shown() = list->shown();
  }
  if (feedback.shown().empty() && feedback.relevant().empty() && feedback.irrelevant().empty()) {
    return absl::InvalidArgumentError(
        "the feedback names no test and answers no list; run `faultgrid tests suggest` first");
  }
  const v1::TextVectors vectors = fresh.All(records.model().blob());
  Changes changes;
  if (!vectors.texts().empty()) state_->preparation.Save(vectors, changes);
  RETURN_IF_ERROR(state_->log.Append(event, std::move(changes)));
  const absl::Status attached = records.Attach({&vectors, 1});
  state_->recommenders.Hear(feedback);
  if (state_->preparation.IsTrainingDue()) state_->preparation.Outdate();
  RETURN_IF_ERROR(attached);
  *response.mutable_feedback() = feedback;
  return response;
}

absl::StatusOr<v1::UndoEventResponse> LiveCatalog::Undo(const v1::UndoEventRequest& request) {
  ASSIGN_OR_RETURN(v1::CatalogEvent event, EventLog::Begin(request.header()));
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  const Records& records = state_->records;
  EventLog& log = state_->log;
  v1::UndoEventResponse response;
  if (const EventLog::Entry* earlier = log.Find(event.id())) {
    response.set_event(earlier->cancels);
    return response;
  }
  response.set_event(request.event());
  if (request.event().empty()) {
    ASSIGN_OR_RETURN(*response.mutable_event(), LatestFeedbackOf(event.author(), records, log));
  }

  const std::string& id = response.event();
  if (const v1::Feedback* feedback = FindFeedback(records, id)) {
    *response.mutable_feedback() = *feedback;
    PlanCancellation(records, *feedback, log.BugCameWith(*feedback), event);
    state_->preparation.Unlearn(id);
  } else {
    RETURN_IF_ERROR(CheckUndoable(id, log));
    event.set_cancels_update(id);
    state_->preparation.Outdate();
  }
  Changes changes;
  state_->preparation.Save({}, changes);
  RETURN_IF_ERROR(log.Append(event, std::move(changes)));
  state_->recommenders.Forget(Outdated::kLinks);
  if (!event.cancels_update().empty()) state_.reset();
  Open().IgnoreError();  // To start the jobs. The next call tries again.
  return response;
}

absl::StatusOr<v1::CatalogSummary> LiveCatalog::Summarize() {
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  return state_->Summary();
}

absl::StatusOr<std::string> LiveCatalog::Export() {
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  return state_->records.Content().SerializeAsString();
}

absl::Status LiveCatalog::Delete() {
  const absl::MutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  const std::unique_ptr<State> state = std::move(state_);
  state->preparation.CancelJobs();
  return store_.DeleteCatalog(name_, state->log.size());
}

absl::Status LiveCatalog::Open(IfMissing if_missing) {
  coordinator_.Touch();
  if (state_ == nullptr) {
    absl::StatusOr<v1::CatalogRecord> record = store_.GetCatalog(name_);
    if (absl::IsNotFound(record.status())) {
      record.emplace().set_name(name_);
      record->set_format(kCatalogFormat);
    }
    RETURN_IF_ERROR(record.status());
    if (record->format() > kCatalogFormat) {
      return absl::FailedPreconditionError(
          absl::StrCat("the catalog ", name_, " was written by a newer faultgrid; use that"));
    }
    auto state = std::make_unique<State>(store_, coordinator_, *record);
    RETURN_IF_ERROR(state->log.Replay());
    RETURN_IF_ERROR(state->preparation.AttachStoredVectors());
    state_ = std::move(state);
    malloc_trim(0);
  }
  if (state_->log.size() > 0) return state_->Advance();
  return if_missing == IfMissing::kCreate ? absl::OkStatus() : NoSuchCatalog(name_);
}

absl::StatusOr<FreshVectors> LiveCatalog::EncodeBugs(
    const google::protobuf::RepeatedPtrField<v1::Item>& bugs) {
  absl::ReleasableMutexLock lock(&mutex_);
  RETURN_IF_ERROR(Open());
  const Records& records = state_->records;
  std::vector<std::string> texts;
  for (const v1::Item& message : bugs) {
    ASSIGN_OR_RETURN(const NamedBug bug, ResolveBug(records, message));
    if (!bug.row || !records.bugs().vector(*bug.row)) texts.push_back(TextToEncode(bug.item));
  }
  const std::string model = records.model().blob();
  lock.Release();
  return FreshVectors(model, texts, encoders_, store_);
}

}  // namespace faultgrid
