#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/client.h"

namespace faultgrid {
namespace {

// Having no coordinator is a store's normal state.
bool IsAtRest(const Endpoint& endpoint, const absl::Status& status) {
  return !endpoint.access_file && absl::IsNotFound(status);
}

std::string AtRest(const Endpoint& endpoint) {
  return absl::StrCat("No coordinator is running on ", endpoint.store.string(), ".");
}

Sheet WorkerSheet(const v1::GetStatusResponse& status) {
  Sheet sheet{.title = "workers", .columns = {{"worker"}, {"state"}, {"leased"}, {"finished"}}};
  for (const v1::WorkerStatus& worker : status.workers()) {
    const char* state = worker.leased_tasks() > 0 ? "busy" : worker.standby() ? "standby" : "idle";
    sheet.rows.push_back({worker.name(), state, int64_t{worker.leased_tasks()},
                          static_cast<int64_t>(worker.finished_tasks())});
  }
  return sheet;
}

}  // namespace

void Define(Options options, StatusCommand& command) {
  AddFormat(options, command.output);
  AddEndpoint(options, command.endpoint);
}

void Define(Options options, StopCommand& command) { AddEndpoint(options, command.endpoint); }

absl::Status Run(const StatusCommand& command) {
  Client client({.endpoint = command.endpoint, .local = ClientOptions::Local::kFind});
  const absl::StatusOr<v1::GetStatusResponse> status = client.GetStatus();
  const bool for_people = command.output.format == SheetFormat::kTable;
  if (IsAtRest(command.endpoint, status.status())) {
    (for_people ? std::cout : std::cerr)
        << Printable(AtRest(command.endpoint)) << " A command starts one when it needs it.\n";
    if (!for_people) WriteSheet(WorkerSheet({}), command.output.format, std::cout);
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(status.status());
  if (for_people) {
    const absl::Duration age = absl::Now() - absl::FromUnixSeconds(status->started().seconds());
    std::cout << Printable(absl::StrCat("Coordinator ", status->process(), ", faultgrid ",
                                        status->version(), ", up for ", RoughTime(age),
                                        status->on_demand() ? "; it exits when idle" : ""))
              << "\n"
              << Counted(status->running_jobs(), "running job") << ", "
              << Counted(status->queued_tasks(), "queued task") << "\n\n";
  }
  WriteSheet(WorkerSheet(*status), command.output.format, std::cout);
  return absl::OkStatus();
}

absl::Status Run(const StopCommand& command) {
  Client client({.endpoint = command.endpoint, .local = ClientOptions::Local::kFind});
  const absl::StatusOr<v1::GetStatusResponse> status = client.GetStatus();
  if (IsAtRest(command.endpoint, status.status())) {
    Say(AtRest(command.endpoint));
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(status.status());
  RETURN_IF_ERROR(client.Stop(/*only_if_idle=*/false));
  const std::string jobs =
      absl::StrCat(" ", Counted(status->running_jobs(), "job"), " will go on when it next starts.");
  Say(absl::StrCat("Stopped the coordinator ", status->process(), ".",
                   status->running_jobs() > 0 ? jobs : ""));
  return absl::OkStatus();
}

}  // namespace faultgrid
