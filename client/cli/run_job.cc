#include "client/cli/run_job.h"

#include <google/protobuf/util/time_util.h>

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "client/cli/terminal.h"
#include "client/grid/print.h"
#include "client/locate/print.h"
#include "client/predict/print.h"
#include "client/recommend/print.h"
#include "client/selection/commands.h"
#include "client/study/print.h"
#include "system/files.h"
#include "system/interrupt.h"

namespace faultgrid {
namespace {

constexpr absl::Duration kRedraw = absl::Milliseconds(100);
// Workers need a moment to start, and that is not worth a message.
constexpr absl::Duration kUsualWait = absl::Seconds(2);

uint32_t EndedTasks(const v1::Progress& progress) {
  return progress.computed_tasks() + progress.reused_tasks() + progress.failed_tasks();
}

std::string Caption(const v1::Progress& progress) {
  std::string caption =
      absl::StrCat(EndedTasks(progress), " of ", progress.total_tasks(), " tasks");
  if (progress.has_seconds_left()) {
    absl::StrAppend(&caption, ", about ", RoughTime(absl::Seconds(progress.seconds_left())),
                    " left");
  }
  return caption;
}

}  // namespace

ClientOptions ClientFor(const JobOptions& options) {
  return {.endpoint = options.endpoint,
          .local = ClientOptions::Local::kStartOrReplace,
          .workers = options.threads};
}

absl::Status RunJob(const v1::JobSpec& spec, const Blobs& blobs, const JobOptions& options) {
  if (options.output.export_folder) RETURN_IF_ERROR(MakeFolder(*options.output.export_folder));
  CatchInterrupts();
  Client client(ClientFor(options));
  ASSIGN_OR_RETURN(v1::Job job, client.Submit(spec, blobs));
  if (options.detach) {
    std::cout << job.id() << "\n";
    Say(absl::StrCat("Job ", job.id(), " is submitted. Follow it with `faultgrid jobs watch ",
                     job.id(), "`."));
    return absl::OkStatus();
  }

  ASSIGN_OR_RETURN(job, FollowJob(client, std::move(job)));
  if (job.state() == v1::JOB_STATE_RUNNING) {
    ASSIGN_OR_RETURN(job, client.CancelJob(job.id()));
    return absl::CancelledError(
        absl::StrCat("job ", job.id(), " is stopped after ", EndedTasks(job.progress()), " of ",
                     job.progress().total_tasks(), " tasks; the same command resumes it"));
  }
  Say(absl::StrCat("Job ", job.id(), " took ", RoughTime(RunTime(job)), " for ",
                   DescribeTasks(job.progress()), "."));
  return PrintAnswer(client, job, options.output);
}

absl::StatusOr<v1::Job> FollowJob(Client& client, v1::Job job) {
  ProgressBar bar;
  std::string waiting_for;
  absl::Time tell_at = absl::InfiniteFuture();
  while (job.state() == v1::JOB_STATE_RUNNING && !Interrupted()) {
    absl::StatusOr<v1::Job> now = client.GetJob(job.id(), kRedraw);
    if (absl::IsAborted(now.status())) {
      return absl::AbortedError(absl::StrCat("the coordinator was stopped; job ", job.id(),
                                             " goes on when it next starts"));
    }
    ASSIGN_OR_RETURN(job, std::move(now));
    if (job.progress().waiting_for() != waiting_for) {
      waiting_for = job.progress().waiting_for();
      tell_at = waiting_for.empty() ? absl::InfiniteFuture() : absl::Now() + kUsualWait;
    }
    if (absl::Now() >= tell_at) {
      bar.Wipe();
      Say(absl::StrCat("Job ", job.id(), " is waiting for ", waiting_for, "."));
      tell_at = absl::InfiniteFuture();
    }
    bar.Draw(job.progress().done_share(), Caption(job.progress()));
  }
  return job;
}

absl::Status PrintAnswer(Client& client, const v1::Job& job, const AnswerOutput& output) {
  ASSIGN_OR_RETURN(const v1::JobAnswer answer, client.GetAnswer(job.id()));
  if (output.save && job.state() != v1::JOB_STATE_SUCCEEDED &&
      job.state() != v1::JOB_STATE_FAILED) {
    return absl::FailedPreconditionError("only a job that has run to its end can be saved");
  }
  if ((output.export_folder || output.extend) && !answer.has_grid()) {
    return absl::InvalidArgumentError("only a grid has anything for --export and --extend");
  }
  if (output.sarif && !answer.has_predict() && !answer.has_locate()) {
    return absl::InvalidArgumentError("this kind of job cannot be printed as SARIF");
  }
  if (output.save && !answer.has_grid() && !answer.has_predict()) {
    return absl::InvalidArgumentError("this kind of job has nothing for --save");
  }
  if (answer.has_grid()) RETURN_IF_ERROR(PrintGrid(client, answer, output));
  if (answer.has_recommend()) RETURN_IF_ERROR(PrintRecommend(answer.recommend(), output.format));
  if (answer.has_predict()) RETURN_IF_ERROR(PrintPredict(client, answer.predict(), output));
  if (answer.has_prepared_catalog()) PrintPreparedCatalog(answer.prepared_catalog(), output.format);
  if (answer.has_locate()) RETURN_IF_ERROR(PrintLocate(client, answer.locate(), output));
  if (answer.has_study()) PrintStudy(answer.study(), output);
  std::cout.flush();

  for (const std::string& failure : answer.failures()) Say(failure);
  const std::string name = absl::StrCat("job ", job.id());
  if (job.state() == v1::JOB_STATE_RUNNING) {
    Say(absl::StrCat("Job ", job.id(), " is still running; this is what it has so far."));
  } else if (job.state() == v1::JOB_STATE_CANCELLED) {
    return absl::AbortedError(name + " was cancelled, so its answer is incomplete");
  } else if (job.state() == v1::JOB_STATE_FAILED) {
    if (answer.failures().empty()) return absl::InternalError(name + " failed: " + job.error());
    const bool only_bad_input =
        answer.kind_case() != v1::JobAnswer::KIND_NOT_SET && job.progress().failed_tasks() == 0;
    return {only_bad_input ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kInternal,
            absl::StrCat(name, " had ", Counted(answer.failures_size(), "failure"),
                         ", named above; its other results stand")};
  }
  return absl::OkStatus();
}

std::string DescribeTasks(const v1::Progress& progress) {
  std::string text =
      absl::StrCat(Counted(progress.total_tasks(), "task"), ": ", progress.computed_tasks(),
                   " computed, ", progress.reused_tasks(), " reused");
  if (progress.running_tasks() > 0)
    absl::StrAppend(&text, ", ", progress.running_tasks(), " running");
  if (progress.failed_tasks() > 0) absl::StrAppend(&text, ", ", progress.failed_tasks(), " failed");
  return text;
}

absl::Duration RunTime(const v1::Job& job) {
  using ::google::protobuf::util::TimeUtil;
  const auto end = job.has_ended() ? job.ended() : TimeUtil::GetCurrentTime();
  return absl::Milliseconds(TimeUtil::DurationToMilliseconds(end - job.submitted()));
}

}  // namespace faultgrid
