#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/strings/string_view.h"
#include "engine/selection/corpus.h"

// How a study keeps learning and testing apart, and how it scores a ranking.

namespace faultgrid {

enum class Protocol {
  // Learn from strictly earlier links, and score the bugs that are seen for the first time.
  kForward,
  // Learn from all other folds, the future included. A bug's training links are no candidates.
  kThesis,
  kNoTrain,
  // The folds of kThesis, where only the list "new" removes candidates.
  kPaper,
};
inline constexpr std::array<absl::string_view, 4> kProtocolNames = {"forward", "thesis", "no-train",
                                                                    "paper"};
inline constexpr uint32_t kLinkFolds = 10;

struct LinkSplit {
  std::vector<TestLink> training;
  std::vector<TestLink> held_out;
};

// `links` are in the order of time, and the folds are contiguous in it.
LinkSplit SplitLinks(std::span<const TestLink> links, Protocol protocol, uint32_t fold);

inline constexpr std::array<size_t, 5> kCutoffs = {10, 20, 30, 40, 50};

// Where a test stands: behind `above` others, and level with `tied`, itself included.
struct Standing {
  size_t above = 0;
  // 0 if the test is not listed.
  size_t tied = 0;
};

// Scores are compared to ten decimals.
Standing StandingOf(std::span<const double> scores, uint32_t test);

// Recall and NDCG at each cutoff, summed over links. A tie counts as its expected value.
struct RankSums {
  size_t links = 0;
  std::array<double, kCutoffs.size()> recall{};
  std::array<double, kCutoffs.size()> ndcg{};

  void Add(Standing standing);
};

}  // namespace faultgrid
