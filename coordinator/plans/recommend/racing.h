#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "coordinator/plans/plan.h"
#include "engine/recommendation/race.h"
#include "faultgrid/v1/recommend.pb.h"
#include "protocol/measures.h"

namespace faultgrid {

template <typename Item>
using PerMeasure = std::array<Item, kMeasures.size()>;

struct RaceResult {
  // Per learner of the meta-base.
  PerMeasure<std::vector<Expectation>> expectations;
  v1::Race race;
  double cpu_seconds = 0;
};

// Races the learners of `base` on `table`. `expected` is auto's advice; the first round starts
// without it, while it is being computed.
std::optional<RaceResult> NeedRace(const v1::TableInfo& table, const v1::MetaBase& base,
                                   const std::optional<PerMeasure<Advice>>& expected, uint64_t seed,
                                   PlanContext& context);

}  // namespace faultgrid
