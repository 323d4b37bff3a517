#include "engine/recommendation/meta_learners.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/learners/catalog.h"
#include "engine/recommendation/ranking_forest.h"
#include "engine/recommendation/similarity.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {
namespace {

using Known = std::span<const MetaExample>;
using Tables = std::span<const TableFeatures>;
using Advices = absl::StatusOr<std::vector<Advice>>;

constexpr size_t kNeighbours = 3;

// Takes the ranks of `scores` off `merits`, so that the best sum of ranks has the highest merit.
void CountRanks(std::span<const double> scores, std::vector<double>& merits) {
  merits.resize(scores.size());
  std::ranges::transform(merits, RanksFromBest(scores), merits.begin(), std::minus());
}

// The learner with the most votes; of several, the one with the best mean rank.
size_t Winner(std::span<const double> votes, std::span<const double> mean_rank_merits) {
  const std::vector<double> ranks = RanksFromBest(votes);
  size_t winner = 0;
  for (size_t i = 1; i < ranks.size(); ++i) {
    const bool wins_tie = mean_rank_merits[i] > mean_rank_merits[winner];
    if (ranks[i] == ranks[winner] ? wins_tie : ranks[i] < ranks[winner]) winner = i;
  }
  return winner;
}

Advices ByNearestTables(Known known, Tables tables, uint64_t /*seed*/) {
  const Similarity similarity(known);
  std::vector<Advice> advices(tables.size());
  for (size_t i = 0; i < tables.size(); ++i) {
    for (const auto& neighbour : similarity.Nearest(tables[i], kNeighbours)) {
      CountRanks(known[neighbour.table].scores, advices[i].merits);
    }
  }
  return advices;
}

Advices ByRankingForest(Known known, Tables tables, uint64_t seed) {
  const RankingForest forest(known, seed);
  std::vector<Advice> advices(tables.size());
  for (size_t i = 0; i < tables.size(); ++i) {
    for (const RankingForest::Leaf* leaf : forest.Leaves(tables[i])) {
      std::vector<double> merits_in_leaf;
      for (const uint32_t table : *leaf) CountRanks(known[table].scores, merits_in_leaf);
      CountRanks(merits_in_leaf, advices[i].merits);
    }
  }
  return advices;
}

// The mean and the spread of each learner's lead, over the tables that the forest finds alike.
Advices ExpectLeads(Known known, Tables tables, uint64_t seed) {
  const RankingForest forest(known, seed);
  const size_t learners = known.front().scores.size();
  std::vector<Advice> advices;
  for (const TableFeatures& features : tables) {
    std::vector<double> leads(learners);
    std::vector<double> spreads(learners);
    const auto leaves = forest.Leaves(features);
    for (const RankingForest::Leaf* leaf : leaves) {
      const double weight = 1.0 / leaves.size() / leaf->size();
      for (const uint32_t table : *leaf) {
        const std::vector<double>& scores = known[table].scores;
        const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / learners;
        for (size_t i = 0; i < learners; ++i) {
          leads[i] += weight * (scores[i] - mean);
          spreads[i] += weight * std::pow(scores[i] - mean, 2);
        }
      }
    }
    for (size_t i = 0; i < learners; ++i) {
      spreads[i] = std::sqrt(std::max(0.0, spreads[i] - leads[i] * leads[i]));
    }
    advices.push_back({std::move(leads), std::move(spreads)});
  }
  return advices;
}

// Each of `voters` learns to name a table's winner, and casts one vote.
Advices ByVote(absl::string_view voters, Known known, Tables tables, uint64_t seed) {
  const std::vector<double> tie_breaks = MeanRankMerits(known);
  const size_t learners = tie_breaks.size();
  std::vector<Column> columns(known.front().features.size());
  std::vector<Column> new_columns = columns;
  for (size_t j = 0; j < columns.size(); ++j) {
    for (const MetaExample& example : known) columns[j].values.push_back(example.features[j]);
    for (const TableFeatures& features : tables) new_columns[j].values.push_back(features[j]);
  }
  std::vector<int> winners;
  for (const MetaExample& example : known) winners.push_back(Winner(example.scores, tie_breaks));
  ASSIGN_OR_RETURN(const Dataset data,
                   Dataset::Create(std::move(columns), std::move(winners), learners));

  std::vector<Row> rows(tables.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<Advice> advices(tables.size(), {.merits = std::vector<double>(learners)});
  ASSIGN_OR_RETURN(const std::vector<LearnerChoice> choices, ParseLearners(voters));
  for (const LearnerChoice& voter : choices) {
    ASSIGN_OR_RETURN(const auto model, voter.Make()->Train(data, data.AllRows(), seed));
    ASSIGN_OR_RETURN(const Probabilities chances, model->Predict(new_columns, rows));
    for (const Row row : rows) ++advices[row].merits[Winner(chances[row], tie_breaks)];
  }
  for (Advice& advice : advices) ++advice.merits[Winner(advice.merits, tie_breaks)];
  return advices;
}

Advices ByRandomForest(Known known, Tables tables, uint64_t seed) {
  return ByVote("rf", known, tables, seed);
}

Advices ByAllLearners(Known known, Tables tables, uint64_t seed) {
  return ByVote("nb,rf,c45,knn,svm,mlp,ab,xgb", known, tables, seed);
}

constexpr std::array kMetaLearners = {
    MetaLearner{"auto", false, 3e-5, ExpectLeads}, MetaLearner{"knn", false, 1e-6, ByNearestTables},
    MetaLearner{"art", false, 3e-5, ByRankingForest}, MetaLearner{"rf", true, 3e-5, ByRandomForest},
    MetaLearner{"ens8", true, 8e-4, ByAllLearners}};

}  // namespace

std::span<const MetaLearner> MetaLearners() { return kMetaLearners; }

absl::StatusOr<const MetaLearner*> FindMetaLearner(absl::string_view name) {
  const std::string plain = absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
  const auto found = std::ranges::find(kMetaLearners, plain, &MetaLearner::name);
  if (found != kMetaLearners.end()) return &*found;
  std::string message = absl::StrCat("unknown method '", name, "'; choose from");
  for (const MetaLearner& known : kMetaLearners) absl::StrAppend(&message, " ", known.name, ",");
  message.pop_back();
  return absl::InvalidArgumentError(message);
}

std::vector<double> MeanRankMerits(Known known) {
  std::vector<double> merits;
  for (const MetaExample& example : known) CountRanks(example.scores, merits);
  return merits;
}

std::vector<double> MostFrequentMerits(Known known) {
  std::map<std::vector<double>, int> counts;
  for (const MetaExample& example : known) ++counts[RanksFromBest(example.scores)];
  const std::vector<double> mean_ranks = RanksFromBest(MeanRankMerits(known));
  const auto support = [&](const auto& entry) {
    return std::pair(entry.second, Spearman(entry.first, mean_ranks));
  };
  std::vector<double> merits = std::ranges::max_element(counts, {}, support)->first;
  std::ranges::transform(merits, merits.begin(), std::negate());
  return merits;
}

}  // namespace faultgrid
