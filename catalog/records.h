#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "catalog/shelf.h"
#include "faultgrid/v1/catalog.pb.h"

namespace faultgrid {

// The name of the model of a catalog that is meant to have none.
inline constexpr const char* kNoModel = "none";
// Stands for the key of a report that is not stored.
inline constexpr const char* kNewReport = "new";

// A catalog's content, in memory. Applying its events in order is the only way to change it.
class Records {
 public:
  Records() = default;
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;

  void Apply(const v1::CatalogEvent& event);
  // A link with a time replaces its pair's link without one.
  void Add(const v1::CatalogContent& content);

  // Gives the items the vectors of their texts.
  absl::Status Attach(std::span<const v1::TextVectors> shards);
  void DropVectors();
  size_t CountVectors() const { return corpus_.bug_vectors.Count() + corpus_.test_vectors.Count(); }

  const Corpus& corpus() const { return corpus_; }
  const Shelf& bugs() const { return bugs_; }
  const Shelf& tests() const { return tests_; }
  const v1::ModelChoice& model() const { return model_; }
  const std::vector<v1::Link>& stated_links() const { return links_; }
  // Oldest first.
  const std::vector<v1::Feedback>& feedback() const { return feedback_; }

  // The stated links and those of the feedback, in the order of time. Feedback that calls a test
  // irrelevant takes back the links of earlier feedback on that pair.
  std::vector<TestLink> Links() const;
  // The rows of those of the keys that name a test.
  std::vector<uint32_t> TestRows(const google::protobuf::RepeatedPtrField<std::string>& keys) const;

  // Everything, so that importing it gives an equal catalog.
  v1::CatalogContent Content() const;
  // What learning needs: the tests, Links(), and the linked bugs or all of them.
  v1::CatalogContent TrainingContent(bool with_unlinked_bugs) const;

 private:
  void Remove(const v1::Removal& removal);
  // Takes the tests that are gone out of the feedback, and returns whether it still says anything.
  bool Prune(v1::Feedback& feedback) const;

  Corpus corpus_;
  Shelf bugs_{"bug", corpus_.bugs, corpus_.bug_vectors};
  Shelf tests_{"test", corpus_.tests, corpus_.test_vectors};
  std::vector<v1::Link> links_;
  std::vector<v1::Feedback> feedback_;
  v1::ModelChoice model_;
};

}  // namespace faultgrid
