#pragma once

#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "coordinator/catalogs/fresh_vectors.h"
#include "coordinator/coordinator.h"
#include "engine/selection/corpus.h"
#include "faultgrid/v1/catalog.pb.h"
#include "storage/store.h"

namespace faultgrid {

// One catalog, read from the store at the first call and then kept in memory. The calls are those
// of CatalogService, whose contracts are in catalog.proto. Any thread may make them. They take
// turns, but for encoding a report, which is most of a suggestion's time.
class LiveCatalog {
 public:
  // The three must outlive this.
  LiveCatalog(std::string name, Store& store, Coordinator& coordinator, EncoderCache& encoders);
  ~LiveCatalog();

  absl::StatusOr<v1::UpdateCatalogResponse> Update(v1::UpdateCatalogRequest request);
  absl::StatusOr<v1::SuggestTestsResponse> SuggestTests(const v1::SuggestTestsRequest& request);
  absl::StatusOr<v1::GiveFeedbackResponse> GiveFeedback(const v1::GiveFeedbackRequest& request);
  absl::StatusOr<v1::UndoEventResponse> Undo(const v1::UndoEventRequest& request);
  absl::StatusOr<v1::CatalogSummary> Summarize();
  // A serialized v1::CatalogContent.
  absl::StatusOr<std::string> Export();
  absl::Status Delete();

 private:
  struct State;
  enum class IfMissing { kFail, kCreate };

  // Reads the catalog if need be, and takes over what its jobs have computed.
  absl::Status Open(IfMissing if_missing = IfMissing::kFail) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Embeds those of the bugs that have no stored vector.
  absl::StatusOr<FreshVectors> EncodeBugs(const google::protobuf::RepeatedPtrField<v1::Item>& bugs)
      ABSL_LOCKS_EXCLUDED(mutex_);
  absl::Status CommitUpdate(const v1::CatalogEvent& event) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status RememberLists(const std::string& author, std::span<const BugQuery> queries,
                             const v1::SuggestTestsResponse& response);

  const std::string name_;
  Store& store_;
  Coordinator& coordinator_;
  EncoderCache& encoders_;

  absl::Mutex mutex_;
  std::unique_ptr<State> state_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultgrid
