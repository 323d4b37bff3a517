#include "coordinator/catalogs/preparation.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/blobs.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "inference/transformer.h"
#include "protocol/selection_algorithms.h"
#include "system/secret.h"

namespace faultgrid {
namespace {

// Feedback counts at once. Learning from it anew is due after this much, or a tenth of the links.
constexpr size_t kFeedbackPerTraining = 20;
// So do new tests and links, until they come to a hundredth of the catalog's.
constexpr size_t kSizePerSmallChange = 100;

// The texts of some items, each once: those that have a vector, and those that lack one.
class TextSorter {
 public:
  void Add(const Shelf& shelf, uint32_t row) {
    if (!seen_.insert(shelf.text(row)).second) return;
    if (const Embedding vector = shelf.vector(row)) {
      encoded.add_texts(shelf.text(row));
      Append(vector, *encoded.mutable_vectors());
    } else {
      plain.push_back(TextToEncode(shelf[row]));
    }
  }

  v1::TextVectors encoded;
  std::vector<std::string> plain;

 private:
  absl::flat_hash_set<TextId> seen_;
};

}  // namespace

absl::Status Preparation::AttachStoredVectors() {
  if (record_.encoder() != EncoderName()) return absl::OkStatus();
  if (records_.CountVectors() == records_.bugs().size() + records_.tests().size()) {
    return absl::OkStatus();
  }
  return Attach(record_.prepared().vectors());
}

absl::StatusOr<BprSnapshot> Preparation::LoadBpr() const {
  BprSnapshot snapshot;
  if (record_.prepared().bpr().empty()) return snapshot;
  ASSIGN_OR_RETURN(const Digest hash, Digest::FromBytes(record_.prepared().bpr()));
  ASSIGN_OR_RETURN(const std::string bytes, store_.GetBlob(hash));
  ASSIGN_OR_RETURN(snapshot.weights, ParseMessage<v1::BprWeights>(bytes));
  snapshot.feedback.insert(record_.trained().feedback().begin(),
                           record_.trained().feedback().end());
  return snapshot;
}

void Preparation::Unlearn(const std::string& feedback) {
  if (std::ranges::count(record_.training().feedback(), feedback) > 0) {
    CancelJobs();
    Outdate();
  }
  if (std::ranges::count(record_.trained().feedback(), feedback) > 0) {
    record_.mutable_prepared()->clear_mix();
    record_.mutable_prepared()->clear_bpr();
    record_.clear_trained();
    Outdate();
  }
}

bool Preparation::Tolerate(size_t changes) {
  record_.set_small_changes(record_.small_changes() + changes);
  return record_.small_changes() * kSizePerSmallChange <
         records_.tests().size() + records_.stated_links().size();
}

void Preparation::Save(const v1::TextVectors& vectors, Changes& changes) {
  if (!vectors.texts().empty()) {
    std::string bytes = vectors.SerializeAsString();
    const Digest hash = Digest::Of(bytes);
    changes.PutBlob(hash, std::move(bytes));
    record_.mutable_prepared()->add_vectors(hash.bytes());
  }
  changes.PutCatalog(record_);
}

bool Preparation::IsTrainingDue() const {
  const size_t learned =
      std::max(record_.trained().feedback_size(), record_.training().feedback_size());
  const size_t links = records_.stated_links().size() + learned;
  return records_.feedback().size() >= learned + std::max(kFeedbackPerTraining, links / 10);
}

absl::StatusOr<Outdated> Preparation::Advance() {
  const bool has_other_encoder = record_.encoder() != EncoderName();
  if (has_other_encoder) {
    CancelJobs();
    records_.DropVectors();
    record_.clear_prepared();
    record_.clear_trained();
    record_.set_encoder(EncoderName());
    record_.set_needs_jobs(true);
  }
  if (record_.prepared().has_mix() && record_.prepared().mix().version() != kMixVersion) {
    record_.mutable_prepared()->clear_mix();
    record_.mutable_trained()->clear_corpus();
    record_.set_needs_jobs(true);
  }
  if (record_.jobs().empty() && !record_.needs_jobs()) return Outdated::kNothing;
  const size_t vectors = records_.CountVectors();
  const std::string bpr = record_.prepared().bpr();
  ASSIGN_OR_RETURN(const bool collected, CollectJobs());
  if (!collected && !record_.needs_jobs()) return Outdated::kNothing;
  if (record_.needs_jobs()) {
    RETURN_IF_ERROR(SubmitJobs());
    RETURN_IF_ERROR(CollectJobs().status());  // The store may have had all their results.
  }
  Changes changes;
  changes.PutCatalog(record_);
  RETURN_IF_ERROR(store_.Commit(changes));
  if (has_other_encoder || records_.CountVectors() != vectors) return Outdated::kLinks;
  return record_.prepared().bpr() != bpr ? Outdated::kBpr : Outdated::kNothing;
}

void Preparation::CancelJobs() {
  for (const JobId id : record_.jobs()) coordinator_.CancelJob(id).IgnoreError();
  record_.clear_jobs();
  record_.clear_training();
}

std::string Preparation::EncoderName() const {
  const std::string& model = records_.model().blob();
  return model.empty() ? ""
                       : absl::StrCat(EncodeAlgorithm(), " by ", absl::BytesToHexString(model));
}

absl::Status Preparation::Attach(const google::protobuf::RepeatedPtrField<std::string>& blobs) {
  std::vector<v1::TextVectors> shards;
  for (const std::string& bytes : blobs) {
    ASSIGN_OR_RETURN(const Digest hash, Digest::FromBytes(bytes));
    const absl::StatusOr<std::string> blob = store_.GetBlob(hash);
    if (absl::IsNotFound(blob.status())) continue;  // Its texts are encoded again.
    RETURN_IF_ERROR(blob.status());
    ASSIGN_OR_RETURN(shards.emplace_back(), ParseMessage<v1::TextVectors>(*blob));
  }
  return records_.Attach(shards);
}

absl::StatusOr<bool> Preparation::CollectJobs() {
  bool any_ended = false;
  auto& jobs = *record_.mutable_jobs();
  for (auto id = jobs.begin(); id != jobs.end();) {
    const absl::StatusOr<v1::Job> job = coordinator_.GetJob(*id, absl::ZeroDuration());
    if (job.ok() && job->state() == v1::JOB_STATE_RUNNING) {
      ++id;
      continue;
    }
    const absl::StatusOr<std::string> bytes = coordinator_.GetAnswer(*id);
    id = jobs.erase(id);
    any_ended = true;
    if (!job.ok() || !bytes.ok()) continue;  // It was deleted.

    ASSIGN_OR_RETURN(const auto answer, ParseMessage<v1::JobAnswer>(*bytes));
    const v1::PreparedCatalog& found = answer.prepared_catalog();
    v1::PreparedCatalog& prepared = *record_.mutable_prepared();
    RETURN_IF_ERROR(Attach(found.vectors()));
    prepared.mutable_vectors()->MergeFrom(found.vectors());
    if (!found.has_mix() || job->state() == v1::JOB_STATE_CANCELLED) continue;
    *prepared.mutable_mix() = found.mix();
    prepared.set_bpr(found.bpr());
    *record_.mutable_trained() = record_.training();
    record_.clear_training();
    if (job->state() == v1::JOB_STATE_FAILED) record_.mutable_trained()->clear_corpus();
  }
  return any_ended;
}

absl::Status Preparation::SubmitJobs() {
  const Shelf& bugs = records_.bugs();
  const Shelf& tests = records_.tests();
  RETURN_IF_ERROR(AttachStoredVectors());  // A changed item may have a text that was seen before.
  const v1::CatalogContent content = records_.TrainingContent(/*with_unlinked_bugs=*/false);
  TextSorter texts;
  for (uint32_t row = 0; row < tests.size(); ++row) texts.Add(tests, row);
  for (const v1::Item& bug : content.bugs()) texts.Add(bugs, *bugs.Find(bug.key()));

  v1::PrepareCatalogSpec common;
  common.mutable_corpus()->set_name(record_.name());
  const bool can_encode = !records_.model().blob().empty() && FindRuntime().ok();
  if (can_encode) common.set_model(records_.model().blob());

  // The earlier jobs are cancelled last, so that the tasks that they share with the new ones go on.
  const std::vector<JobId> earlier(record_.jobs().begin(), record_.jobs().end());
  record_.clear_jobs();
  record_.clear_training();
  Blobs blobs;
  v1::PrepareCatalogSpec learning = common;
  v1::CorpusInfo& corpus = *learning.mutable_corpus();
  corpus.set_blob(AddBlob(content.SerializeAsString(), blobs));
  corpus.set_tests(tests.size());
  corpus.set_links(content.links_size());
  if (!texts.encoded.texts().empty())
    corpus.add_vectors(AddBlob(texts.encoded.SerializeAsString(), blobs));
  if (can_encode) AddShards(std::exchange(texts.plain, {}), corpus, blobs);
  if (tests.size() > 0 &&
      (corpus.blob() != record_.trained().corpus() || !corpus.shards().empty())) {
    v1::TrainingMark& mark = *record_.mutable_training();
    mark.set_corpus(corpus.blob());
    for (const v1::Feedback& one : records_.feedback()) mark.add_feedback(one.id());
    RETURN_IF_ERROR(Submit(std::move(learning), std::exchange(blobs, {})));
  }

  blobs.clear();
  for (uint32_t row = 0; row < bugs.size() && can_encode; ++row) {
    if (!bugs.vector(row)) texts.Add(bugs, row);
  }
  if (can_encode && !texts.plain.empty()) {
    AddShards(std::move(texts.plain), *common.mutable_corpus(), blobs);
    RETURN_IF_ERROR(Submit(std::move(common), std::move(blobs)));
  }
  for (const JobId id : earlier) coordinator_.CancelJob(id).IgnoreError();
  record_.set_needs_jobs(false);
  record_.clear_small_changes();
  return absl::OkStatus();
}

absl::Status Preparation::Submit(v1::PrepareCatalogSpec spec, Blobs blobs) {
  // Submitting the job syncs these too.
  Changes changes;
  for (auto& [hash, bytes] : blobs) {
    if (!store_.HasBlob(hash)) changes.PutBlob(hash, std::move(bytes));
  }
  RETURN_IF_ERROR(store_.Stage(changes));
  v1::JobSpec job_spec;
  *job_spec.mutable_prepare_catalog() = std::move(spec);
  ASSIGN_OR_RETURN(const std::string request_id, MakeSecret());
  ASSIGN_OR_RETURN(const v1::Job job, coordinator_.SubmitJob(request_id, job_spec));
  record_.add_jobs(job.id());
  return absl::OkStatus();
}

}  // namespace faultgrid
