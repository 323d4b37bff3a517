#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/common_options.h"
#include "client/client.h"

namespace faultgrid {

// How a command that starts a job connects.
ClientOptions ClientFor(const JobOptions& options);

// What every command that starts a job does: submit it, follow it and print its answer. SIGINT or
// SIGTERM cancels the job, and gives Cancelled.
absl::Status RunJob(const v1::JobSpec& spec, const Blobs& blobs, const JobOptions& options);

// Shows progress until the job ends or the process is interrupted, and returns the job as it is.
absl::StatusOr<v1::Job> FollowJob(Client& client, v1::Job job);

// Prints what the job has found. An error if it has failures or was cancelled.
absl::Status PrintAnswer(Client& client, const v1::Job& job, const AnswerOutput& output);

// Such as "1035 tasks: 900 computed, 135 reused".
std::string DescribeTasks(const v1::Progress& progress);

// How long the job ran, or has run so far.
absl::Duration RunTime(const v1::Job& job);

}  // namespace faultgrid
