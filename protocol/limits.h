#pragma once

#include <cstddef>

#include "absl/time/time.h"

namespace faultgrid {

inline constexpr int kMaxMessageBytes = 64 << 20;
inline constexpr size_t kChunkBytes = size_t{1} << 20;
inline constexpr size_t kMaxBlobBytes = size_t{1} << 30;
inline constexpr size_t kMaxTasksPerJob = 2'000'000;
inline constexpr unsigned kMaxFolds = 100;
inline constexpr unsigned kMaxRepeats = 1000;
inline constexpr int kMaxReleasePairs = 1000;
inline constexpr int kMinMetaBaseTables = 3;
inline constexpr int kMaxMetaBaseTables = 10'000;
inline constexpr int kMaxMetaBaseLearners = 100;

// With fewer rows of a class than this, scores are too rough to go without a warning.
inline constexpr unsigned kFewRowsOfClass = 10;

// Both ends ping this often, and hang up on a peer that leaves a ping unanswered for so long.
inline constexpr int kKeepaliveMillis = 10'000;
inline constexpr int kKeepaliveTimeoutMillis = 30'000;

// The longest that a call waits for a job to end.
inline constexpr absl::Duration kMaxWait = absl::Seconds(10);

// How often a busy worker reports.
inline constexpr absl::Duration kHeartbeat = absl::Milliseconds(500);

}  // namespace faultgrid
