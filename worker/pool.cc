#include "worker/pool.h"

#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "system/log.h"
#include "system/process.h"

namespace faultgrid {
namespace {

// A command that is over by then never pays for the standby worker.
constexpr absl::Duration kStandbyDelay = absl::Seconds(1);
// Keeps a worker that dies at once from being started without pause.
constexpr absl::Duration kBetweenStarts = absl::Milliseconds(250);

}  // namespace

WorkerPool::WorkerPool(int size, const std::vector<std::string>& arguments,
                       const std::vector<std::string>& standby_arguments)
    : slots_(size, {.arguments = arguments, .next_start = absl::InfinitePast()}) {
  if (size == 0) return;
  slots_.push_back({.arguments = standby_arguments, .next_start = absl::Now() + kStandbyDelay});
}

absl::Status WorkerPool::Tend() {
  for (Slot& slot : slots_) {
    if (int status = 0; slot.process && waitpid(*slot.process, &status, WNOHANG) != 0) {
      if (WIFSIGNALED(status)) {
        Log(absl::StrCat("worker process ", *slot.process, " died of signal ", WTERMSIG(status)));
      }
      slot.process.reset();
      if (WIFEXITED(status) && WEXITSTATUS(status) != EXIT_SUCCESS &&
          WEXITSTATUS(status) != kExitTryAgain) {
        return absl::UnavailableError("a worker process gave up; the log says why");
      }
    }
    if (!slot.process && absl::Now() >= slot.next_start) {
      ASSIGN_OR_RETURN(slot.process, SpawnSelf(slot.arguments, {}));
      slot.next_start = absl::Now() + kBetweenStarts;
    }
  }
  return absl::OkStatus();
}

void WorkerPool::Stop(absl::Duration grace) {
  for (const Slot& slot : slots_) {
    if (slot.process) kill(*slot.process, SIGTERM);
  }
  const absl::Time deadline = absl::Now() + grace;
  for (const Slot& slot : slots_) {
    while (slot.process && waitpid(*slot.process, nullptr, WNOHANG) == 0) {
      if (absl::Now() >= deadline) kill(*slot.process, SIGKILL);
      absl::SleepFor(absl::Milliseconds(1));
    }
  }
  slots_.clear();
}

}  // namespace faultgrid
