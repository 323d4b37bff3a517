#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/selection/corpus.h"
#include "engine/selection/links.h"
#include "engine/text/postings.h"

namespace faultgrid {

// The plain methods that the recommenders must beat; docs/test-selection.md defines them. They read
// an item's summary, component and details as unstemmed ASCII words.
class Baselines {
 public:
  enum Method { kRandom, kPopular, kTfIdf, kBm25, kNearestBugs, kFusion, kMethods };
  static constexpr std::array<absl::string_view, kMethods> kNames = {
      "random", "popular", "tfidf", "bm25", "nearest-bugs", "fusion"};

  static bool NeedsLinks(int method) { return method == kPopular || method >= kNearestBugs; }

  // Both must outlive this.
  Baselines(const Corpus& corpus, const LinkIndex& training);

  // Each method's score for each test.
  std::array<std::vector<double>, kMethods> Scores(uint32_t bug) const;

 private:
  std::vector<std::pair<Term, double>> TfIdf(const TermBag& counts) const;
  std::vector<double> NearestBugs(uint32_t bug, std::vector<double> cosines) const;

  const Corpus& corpus_;
  const LinkIndex& training_;
  // The bugs with a training link, by row.
  std::vector<uint32_t> known_;
  absl::flat_hash_map<Term, size_t> frequencies_;
  Postings<double> bm25_;
  // The tests, and after them the known bugs.
  Postings<double> tf_idf_;
};

}  // namespace faultgrid
