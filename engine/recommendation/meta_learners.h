#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/recommendation/meta_example.h"

namespace faultgrid {

// What a meta-learner says of one table.
struct Advice {
  // Per learner, a number of which more is better.
  std::vector<double> merits;
  // From `auto` alone. Its merits are the leads to expect over the table's mean score, and these
  // are their standard deviations.
  std::vector<double> spreads;
};

// A way to tell from known tables which learner suits a new one.
struct MetaLearner {
  absl::string_view name;
  // If so, only its best merit means anything.
  bool single_pick;
  // A rough estimate of its CPU seconds for each known table.
  double seconds_per_table;
  // Gives an Advice for each of `tables`.
  absl::StatusOr<std::vector<Advice>> (*advise)(std::span<const MetaExample> known,
                                                std::span<const TableFeatures> tables,
                                                uint64_t seed);
};

// `auto`, as it stands before its race, and then `knn`, `art`, `rf` and `ens8`.
std::span<const MetaLearner> MetaLearners();

// In any letter case. An error lists the names.
absl::StatusOr<const MetaLearner*> FindMetaLearner(absl::string_view name);

// Baselines that do not look at the new table. Both give merits.

// Orders the learners by their mean rank.
std::vector<double> MeanRankMerits(std::span<const MetaExample> known);
// The ranking that most known tables have; of several, the nearest to the mean ranks.
std::vector<double> MostFrequentMerits(std::span<const MetaExample> known);

}  // namespace faultgrid
