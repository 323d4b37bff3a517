#include "catalog/learned.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "engine/selection/versions.h"

namespace faultgrid {

v1::SignalMix ToMessage(const Mix& mix) {
  v1::SignalMix message;
  message.mutable_weights()->Add(mix.weights.begin(), mix.weights.end());
  message.set_version(kMixVersion);
  message.set_for_embeddings(mix.for_embeddings);
  return message;
}

Mix MixOf(const v1::SignalMix& message) {
  Mix mix = PriorMix(message.for_embeddings());
  if (message.version() == kMixVersion && message.weights_size() == std::ssize(mix.weights)) {
    std::ranges::copy(message.weights(), mix.weights.begin());
  }
  return mix;
}

v1::BprWeights SaveWeights(const Records& records, Bpr& bpr) {
  v1::BprWeights weights;
  Embeddings rounded;
  rounded.Resize(1);
  for (uint32_t bug = 0; bug < records.bugs().size(); ++bug) {
    if (!bpr.HasOwnWeights(bug)) continue;
    rounded.Set(0, bpr.BugWeights(bug));
    if (!rounded.Has(0)) continue;
    weights.add_bugs(records.bugs()[bug].key);
    Append(rounded[0], *weights.mutable_bug_weights());
  }
  for (uint32_t test = 0; test < records.tests().size(); ++test) {
    rounded.Set(0, bpr.TestWeights(test));
    if (!rounded.Has(0)) continue;
    weights.add_tests(records.tests()[test].key);
    Append(rounded[0], *weights.mutable_test_weights());
  }
  return weights;
}

absl::Status LoadWeights(const v1::BprWeights& weights, const Records& records, Bpr& bpr) {
  for (const v1::Vectors* vectors : {&weights.bug_weights(), &weights.test_weights()}) {
    if (!vectors->scales().empty() && vectors->dimension() != bpr.length()) {
      return absl::DataLossError("the weights of bpr are for another text model");
    }
  }
  ASSIGN_OR_RETURN(const auto bugs, Unpack(weights.bug_weights(), weights.bugs_size()));
  ASSIGN_OR_RETURN(const auto tests, Unpack(weights.test_weights(), weights.tests_size()));
  for (int i = 0; i < weights.bugs_size(); ++i) {
    const auto row = records.bugs().Find(weights.bugs(i));
    if (!row) continue;
    Bpr::Weights expanded(bpr.length());
    bugs[i].Expand(expanded);
    bpr.SetBugWeights(*row, std::move(expanded));
  }
  for (int i = 0; i < weights.tests_size(); ++i) {
    if (const auto row = records.tests().Find(weights.tests(i)))
      tests[i].Expand(bpr.TestWeights(*row));
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
