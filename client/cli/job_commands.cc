#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/run_job.h"
#include "client/cli/terminal.h"
#include "client/client.h"
#include "client/grid/command.h"
#include "system/interrupt.h"

namespace faultgrid {
namespace {

std::string StateName(const v1::Job& job) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::JobState_Name(job.state()), "JOB_STATE_"));
}

std::string SubmittedAt(const v1::Job& job, SheetFormat format) {
  return absl::FormatTime(format == SheetFormat::kTable ? "%Y-%m-%d %H:%M" : absl::RFC3339_sec,
                          absl::FromUnixSeconds(job.submitted().seconds()), absl::LocalTimeZone());
}

void PrintJobs(const std::vector<v1::Job>& jobs, SheetFormat format) {
  Sheet sheet{.title = "jobs",
              .columns = {{"id"},
                          {"state"},
                          {"submitted"},
                          {"seconds", 1},
                          {"tasks"},
                          {"computed"},
                          {"reused"},
                          {"failed"},
                          {"title"}}};
  for (const v1::Job& job : jobs) {
    const v1::Progress& tasks = job.progress();
    sheet.rows.push_back({static_cast<int64_t>(job.id()), StateName(job), SubmittedAt(job, format),
                          absl::ToDoubleSeconds(RunTime(job)), int64_t{tasks.total_tasks()},
                          int64_t{tasks.computed_tasks()}, int64_t{tasks.reused_tasks()},
                          int64_t{tasks.failed_tasks()}, job.title()});
  }
  WriteSheet(sheet, format, std::cout);
}

void PrintJob(const v1::Job& job, SheetFormat format) {
  if (format != SheetFormat::kTable) return PrintJobs({job}, format);
  const auto line = [](const char* name, const std::string& text) {
    if (!text.empty()) std::cout << absl::StrFormat("%-13s%s\n", name, Printable(text));
  };
  const v1::Progress& progress = job.progress();
  line("job", absl::StrCat(job.id(), ", ", job.title()));
  line("state", StateName(job));
  line("submitted", SubmittedAt(job, format));
  line("time", RoughTime(RunTime(job)));
  line("progress", DescribeTasks(progress));
  if (progress.has_seconds_left()) {
    line("time left", "about " + RoughTime(absl::Seconds(progress.seconds_left())));
  }
  line("waiting for", progress.waiting_for());
  line("error", job.error());
}

absl::Status List(Client& client, const JobsCommand& command) {
  const size_t top = command.output.top.value_or(20);
  ASSIGN_OR_RETURN(const auto jobs, client.ListJobs(top == 0 ? SIZE_MAX : top));
  if (jobs.empty() && command.output.format == SheetFormat::kTable) {
    Say("There are no jobs. `faultgrid demo` runs one.");
  } else {
    PrintJobs(jobs, command.output.format);
  }
  return absl::OkStatus();
}

absl::Status Watch(Client& client, v1::Job job, const AnswerOutput& output) {
  CatchInterrupts();
  ASSIGN_OR_RETURN(job, FollowJob(client, job));
  if (job.state() != v1::JOB_STATE_RUNNING) return PrintAnswer(client, job, output);
  return absl::CancelledError(
      absl::StrCat("job ", job.id(), " goes on; `faultgrid jobs cancel ", job.id(), "` ends it"));
}

}  // namespace

void Define(Options options, JobsCommand& command) {
  using Action = JobsCommand::Action;
  AddTop(options, command.output, "How many jobs, or rows of a ranking, to show; 0 for all");
  AddFormat(options, command.output, Sarif::kYes);
  AddEndpoint(options, command.endpoint);
  const auto add_action = [&](const char* name, Action action, const char* help) {
    Options mode = options.AddMode(name, help, [&command, action] { command.action = action; });
    mode.Number("ID", command.id, 0, UINT64_MAX, "The job's id").Required();
    mode.Footer("It also takes --format, --top, --store and --access, like `faultgrid jobs`.");
    return mode;
  };
  add_action("show", Action::kShow, "Describe a job, and say why it waits");
  add_action("watch", Action::kWatch, "Follow a job until it ends, and print its answer");
  add_action("cancel", Action::kCancel, "End a job and keep its finished results");
  Options results =
      add_action("results", Action::kResults, "Print a job's answer, as far as it has one");
  AddExport(results, command.output);
  results.Text("--save", "NAME|FILE", command.output.save, "Also save its meta-base or its model");
  AddExtend(results, command.output);
  AddDetails(results, command.output);
  add_action("delete", Action::kDelete, "Forget a job that has ended");
}

absl::Status Run(const JobsCommand& command) {
  using enum JobsCommand::Action;
  if (command.output.sarif && command.action != kWatch && command.action != kResults) {
    return absl::InvalidArgumentError("only a job's results can be printed as SARIF");
  }
  Client client({.endpoint = command.endpoint});
  v1::Job job;
  if (command.action != kList) {
    ASSIGN_OR_RETURN(job, client.GetJob(command.id));
  }
  switch (command.action) {
    case kList:
      return List(client, command);
    case kWatch:
      return Watch(client, job, command.output);
    case kResults:
      return PrintAnswer(client, job, command.output);
    case kShow:
      PrintJob(job, command.output.format);
      break;
    case kCancel: {
      ASSIGN_OR_RETURN(job, client.CancelJob(job.id()));
      const bool cancelled = job.state() == v1::JOB_STATE_CANCELLED;
      Say(absl::StrCat("Job ", job.id(), cancelled ? " is " : " has already ", StateName(job),
                       "."));
      break;
    }
    case kDelete:
      RETURN_IF_ERROR(client.DeleteJob(job.id()));
      Say(absl::StrCat("Job ", job.id(), " is deleted."));
      break;
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
