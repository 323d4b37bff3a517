#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coordinator/plans/plan.h"
#include "engine/recommendation/meta_learners.h"
#include "protocol/measures.h"

namespace faultgrid {

// Tables of a meta-base under one measure, ready for meta-learners.
class MetaLearning {
 public:
  struct Result {
    // In the order of the held-out tables.
    std::vector<Advice> advices;
    double cpu_seconds = 0;
  };

  // `context` must outlive it.
  MetaLearning(std::span<const v1::MetaBaseRow* const> rows, const Measure& measure,
               PlanContext& context);

  const std::vector<MetaExample>& examples() const { return examples_; }

  // What `method` says of the `held_out` tables, once it has learned from all the others.
  std::optional<Result> Need(const MetaLearner& method, std::span<const uint32_t> held_out,
                             uint64_t seed) const;

 private:
  PlanContext& context_;
  std::vector<MetaExample> examples_;
  std::string blob_;
};

}  // namespace faultgrid
