#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "catalog/recommenders.h"
#include "catalog/records.h"
#include "coordinator/coordinator.h"
#include "storage/store.h"

namespace faultgrid {

// Keeps what is derived from a catalog's records up to date: embeddings, the mix and BPR's weights.
// It submits the jobs that compute them, and takes over their answers when it is next asked. One
// job encodes the tests and the linked bugs, and learns from them; another encodes the other bugs,
// which are far more, and which suggestions hardly need.
class Preparation {
 public:
  // All three must outlive this.
  Preparation(Store& store, Coordinator& coordinator, Records& records, v1::CatalogRecord record)
      : store_(store), coordinator_(coordinator), records_(records), record_(std::move(record)) {}

  const v1::CatalogRecord& record() const { return record_; }

  // Gives the records their stored vectors, unless those are of another model.
  absl::Status AttachStoredVectors();
  // Without weights if no job has trained any.
  absl::StatusOr<BprSnapshot> LoadBpr() const;

  // These three have the next Advance submit whatever jobs are needed.
  void Outdate() { record_.set_needs_jobs(true); }
  // Only if none is running, as after one that failed or was cancelled.
  void Resume() { record_.set_needs_jobs(record_.needs_jobs() || record_.jobs().empty()); }
  // Only if training has seen this feedback, whose results it then drops.
  void Unlearn(const std::string& feedback);

  // Counts new or changed tests and links, and returns whether they are still too few for a job.
  bool Tolerate(size_t changes);
  // Adds the record to `changes`, with any vectors that were computed outside a job.
  void Save(const v1::TextVectors& vectors, Changes& changes);
  // Whether enough feedback has come since the last training to be worth another.
  bool IsTrainingDue() const;

  // Takes over the answers of ended jobs, and submits those that are needed.
  absl::StatusOr<Outdated> Advance();
  void CancelJobs();

 private:
  using Blobs = std::map<Digest, std::string>;

  std::string EncoderName() const;
  absl::Status Attach(const google::protobuf::RepeatedPtrField<std::string>& blobs);
  // Returns whether any job has ended.
  absl::StatusOr<bool> CollectJobs();
  absl::Status SubmitJobs();
  absl::Status Submit(v1::PrepareCatalogSpec spec, Blobs blobs);

  Store& store_;
  Coordinator& coordinator_;
  Records& records_;
  v1::CatalogRecord record_;
};

}  // namespace faultgrid
