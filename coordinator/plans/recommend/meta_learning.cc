#include "coordinator/plans/recommend/meta_learning.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "protocol/algorithms.h"

namespace faultgrid {

MetaLearning::MetaLearning(std::span<const v1::MetaBaseRow* const> rows, const Measure& measure,
                           PlanContext& context)
    : context_(context) {
  v1::MetaExamples message;
  for (const v1::MetaBaseRow* row : rows) {
    MetaExample& example = examples_.emplace_back(MetaExample{.scores = measure.ScoresOf(*row)});
    for (const v1::MetaFeature& feature : row->meta_features().values()) {
      example.features.push_back(feature.value());
    }
    v1::MetaExamples::Example& copy = *message.add_examples();
    copy.mutable_features()->Add(example.features.begin(), example.features.end());
    copy.mutable_scores()->Add(example.scores.begin(), example.scores.end());
  }
  blob_ = context.Provide(message.SerializeAsString());
}

std::optional<MetaLearning::Result> MetaLearning::Need(const MetaLearner& method,
                                                       std::span<const uint32_t> held_out,
                                                       uint64_t seed) const {
  v1::Task task;
  task.set_algorithm(MetaLearnAlgorithm(method));
  v1::MetaLearnTask& learn = *task.mutable_meta_learn();
  learn.set_examples(blob_);
  learn.mutable_held_out()->Add(held_out.begin(), held_out.end());
  learn.set_method(std::string(method.name));
  learn.set_seed(seed);
  const int learners = std::ssize(examples_.front().scores);
  const int spreads = &method == &MetaLearners().front() ? learners : 0;
  const auto fits = [&](const v1::TaskResult& result) {
    const auto& predictions = result.meta_predictions().predictions();
    return std::cmp_equal(predictions.size(), held_out.size()) &&
           std::ranges::all_of(predictions, [&](const auto& one) {
             return one.merits_size() == learners && one.spreads_size() == spreads;
           });
  };
  const auto found = context_.Need(task, method.seconds_per_table * examples_.size(),
                                   absl::StrCat("the meta-learner ", method.name), fits);
  if (!found) return std::nullopt;

  Result result{.cpu_seconds = found->cpu_seconds()};
  for (const auto& one : found->meta_predictions().predictions()) {
    result.advices.push_back({.merits = {one.merits().begin(), one.merits().end()},
                              .spreads = {one.spreads().begin(), one.spreads().end()}});
  }
  return result;
}

}  // namespace faultgrid
