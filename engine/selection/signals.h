#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "engine/selection/corpus.h"
#include "engine/selection/links.h"
#include "engine/selection/online_bpr.h"
#include "engine/selection/test_index.h"
#include "engine/selection/wording.h"

namespace faultgrid {

// What `auto` knows of a test for a report. docs/test-selection.md defines each.
struct Signal {
  enum : size_t {
    // From the texts.
    kWords,
    kSummaryWords,
    kPairs,
    kSummaryCovered,
    kLength,
    // From teams and components.
    kSameTeam,
    kSameComponent,
    kComponentWords,
    kComponentMatches,
    // From the links.
    kPopularity,
    kRecency,
    kUntried,
    kSimilarBugs,
    kComponentOfSimilarBugs,
    kComponentHistory,
    // From the embeddings.
    kMeaning,
    kLikeBestMatches,
    kLikeTestsOfSimilarBugs,
    kBpr,

    kCount
  };
};

struct TestEvidence {
  struct SimilarBug {
    uint32_t bug;
    // A cosine of words.
    float similarity;
  };

  // For each signal, its value for each test.
  std::array<std::vector<float>, Signal::kCount> signals;
  // The linked bugs that are most like the report, the nearest first.
  std::vector<SimilarBug> similar_bugs;
  // If not, their signals are 0.
  bool has_embeddings = false;
};

// Measures the signals from the links that it has been given so far. For one thread.
class Signals {
 public:
  // Both must outlive this. The corpus may gain bugs, but must keep its tests.
  Signals(const Corpus& corpus, const TestIndex& index);

  // In the order of time.
  void Add(const TestLink& link);

  TestEvidence Measure(const BugQuery& query);

  const Corpus& corpus() const { return corpus_; }
  const LinkIndex& links() const { return links_; }
  // Embeddings count only once every test has one, or those without would be passed over.
  bool has_embeddings() const { return bpr_.has_value(); }

 private:
  // Returns BM25, with 1 for the best test.
  std::vector<float> MeasureTexts(const Wording& wording, TestEvidence& evidence) const;
  // Returns the share that each test has of the similar bugs' votes.
  std::vector<float> MeasureSimilarBugs(const Wording& wording, TestEvidence& evidence) const;
  void MeasureLabels(const Item& report, const Wording& wording, TestEvidence& evidence) const;
  void MeasureHistory(TestEvidence& evidence) const;
  // Each test's cosines with the tests that have a share, weighted by those shares.
  std::vector<float> Likeness(const std::vector<float>& shares) const;

  const Corpus& corpus_;
  const TestIndex& index_;
  TermReader reader_;
  LinkIndex links_;
  std::optional<OnlineBpr> bpr_;
  // The words and pairs of the linked bugs, by their places in links_.bugs().
  Postings<float> bug_terms_;
  // For each component of bugs, the number of its links to each group of tests.
  absl::flat_hash_map<Label, absl::flat_hash_map<uint32_t, float>> links_of_component_;

  // A test's links, each fading with the links that came after it, as of link number `since`.
  struct Heat {
    float value = 0;
    size_t since = 0;
  };
  std::vector<Heat> heat_;
  size_t link_count_ = 0;
};

}  // namespace faultgrid
