#pragma once

#include <cstddef>
#include <span>

#include "absl/status/statusor.h"
#include "catalog/recommenders.h"
#include "catalog/records.h"
#include "engine/selection/mix.h"

namespace faultgrid {

inline constexpr size_t kMaxBugsPerRequest = 2000;
inline constexpr size_t kMaxSuggestions = 200'000;

// The suggestions and the duplicates of SuggestTests. `queries` stand for the request's bugs.
// FailedPrecondition if the method needs embeddings that are not there.
absl::StatusOr<v1::SuggestTestsResponse> Suggest(const v1::SuggestTestsRequest& request,
                                                 std::span<const BugQuery> queries,
                                                 const Records& records, Recommenders& recommenders,
                                                 const Mix& mix);

}  // namespace faultgrid
