#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/selection/bpr.h"
#include "engine/selection/corpus.h"
#include "engine/selection/protocols.h"
#include "engine/selection/ranking.h"

// The methods of a study on one fold. Each link is scored alone.

namespace faultgrid {

struct MethodScores {
  std::string method;
  RankSums all;
  // Of the links whose test has no training link.
  RankSums cold;
};

// For these three, the tests that are linked to a bug in training are no candidates for it.
std::vector<MethodScores> ScoreBaselines(const Corpus& corpus, const LinkSplit& split,
                                         Protocol protocol);
std::vector<MethodScores> ScoreAuto(const Corpus& corpus, const LinkSplit& split);
// As the paper's application runs it.
std::vector<MethodScores> ScoreBpr(const Corpus& corpus, const LinkSplit& split, uint64_t seed);

// One start of the paper's table: every list after every count of epochs, from one training run.
std::vector<MethodScores> ScorePaper(const Corpus& corpus, const LinkSplit& split, BprStart start,
                                     uint64_t seed);

// Such as "bpr:embedding:known-first:100".
std::string PaperMethodName(BprStart start, ListKind list, int epochs);

}  // namespace faultgrid
