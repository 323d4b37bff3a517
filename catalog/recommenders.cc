#include "catalog/recommenders.h"

#include <algorithm>

#include "base/status_macros.h"
#include "catalog/learned.h"

namespace faultgrid {

void Recommenders::Forget(Outdated outdated) {
  if (outdated >= Outdated::kBpr) bpr_.reset();
  if (outdated >= Outdated::kLinks) signals_.reset();
  if (outdated >= Outdated::kTests) {
    index_.reset();
    mentions_.reset();
  }
}

void Recommenders::Hear(const v1::Feedback& feedback) {
  if (bpr_) UpdateBpr(feedback);
  if (!signals_) return;
  const uint32_t bug = *records_.bugs().Find(feedback.bug());
  for (const uint32_t test : records_.TestRows(feedback.irrelevant())) {
    // It may take back the link of earlier feedback.
    if (std::ranges::binary_search(signals_->links().TestsOf(bug), test)) return signals_.reset();
  }
  for (const uint32_t test : records_.TestRows(feedback.relevant())) {
    signals_->Add({bug, test, feedback.time()});
  }
}

const TestIndex& Recommenders::index() {
  return index_ ? *index_ : index_.emplace(records_.corpus().tests);
}

const MentionFinder& Recommenders::mentions() {
  if (mentions_) return *mentions_;
  mentions_.emplace();
  for (const Item& test : records_.corpus().tests) mentions_->Add(test.key);
  return *mentions_;
}

Signals& Recommenders::signals() {
  if (signals_) return *signals_;
  signals_.emplace(records_.corpus(), index());
  for (const TestLink& link : records_.Links()) signals_->Add(link);
  return *signals_;
}

absl::StatusOr<const Bpr*> Recommenders::bpr() {
  if (bpr_) return &*bpr_;
  if (records_.corpus().test_vectors.Count() < records_.tests().size()) {
    return absl::FailedPreconditionError("not every test has an embedding");
  }
  ASSIGN_OR_RETURN(const BprSnapshot snapshot, load_snapshot_());
  bpr_.emplace(records_.corpus(), BprStart::kEmbedding, /*seed=*/0);
  if (absl::Status loaded = LoadWeights(snapshot.weights, records_, *bpr_); !loaded.ok()) {
    bpr_.reset();
    return loaded;
  }
  for (const v1::Feedback& one : records_.feedback()) {
    if (!snapshot.feedback.contains(one.id())) UpdateBpr(one);
  }
  return &*bpr_;
}

void Recommenders::UpdateBpr(const v1::Feedback& feedback) {
  const auto bug = records_.bugs().Find(feedback.bug());
  if (!bug) return;
  const std::vector<uint32_t> positives = records_.TestRows(feedback.relevant());
  absl::flat_hash_set<uint32_t> taken(positives.begin(), positives.end());
  std::vector<uint32_t> negatives;
  for (const auto* keys : {&feedback.shown(), &feedback.irrelevant()}) {
    for (const uint32_t test : records_.TestRows(*keys)) {
      if (taken.insert(test).second) negatives.push_back(test);
    }
  }
  bpr_->Update(*bug, positives, negatives);
}

}  // namespace faultgrid
