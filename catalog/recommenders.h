#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "catalog/records.h"
#include "engine/selection/bpr.h"
#include "engine/selection/mentions.h"
#include "engine/selection/signals.h"

namespace faultgrid {

// BPR as a job has trained it, and the ids of the feedback that it has seen.
struct BprSnapshot {
  v1::BprWeights weights;
  absl::flat_hash_set<std::string> feedback;
};

// What a change has made out of date. Each includes those before it.
enum class Outdated { kNothing, kBpr, kLinks, kTests };

// The structures that answer for a catalog's records. Each is built when it is first needed, and
// then follows the feedback. For one thread at a time.
class Recommenders {
 public:
  using LoadSnapshot = std::function<absl::StatusOr<BprSnapshot>()>;

  // `records` must outlive this.
  Recommenders(const Records& records, LoadSnapshot load_snapshot)
      : records_(records), load_snapshot_(std::move(load_snapshot)) {}

  // One of the two must follow every change of the records, but for a new bug.
  void Forget(Outdated outdated);
  void Hear(const v1::Feedback& feedback);

  const TestIndex& index();
  const MentionFinder& mentions();
  Signals& signals();
  // FailedPrecondition unless every test has an embedding.
  absl::StatusOr<const Bpr*> bpr();

 private:
  void UpdateBpr(const v1::Feedback& feedback);

  const Records& records_;
  const LoadSnapshot load_snapshot_;
  std::optional<TestIndex> index_;
  std::optional<MentionFinder> mentions_;
  std::optional<Signals> signals_;
  std::optional<Bpr> bpr_;
};

}  // namespace faultgrid
