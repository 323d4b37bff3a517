#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace faultgrid {

// The exit status of a process that has done no wrong and should be started again.
inline constexpr int kExitTryAgain = 75;

struct SpawnOptions {
  // Puts the child in a session of its own, where the terminal's signals do not reach it.
  bool detach = false;
  // The child's standard error.
  int error_descriptor = 2;
};

// Runs this very program, even if its file has been replaced since. The child inherits no open
// file but its standard error.
absl::StatusOr<pid_t> SpawnSelf(std::vector<std::string> arguments, const SpawnOptions& options);

std::string HostName();

// "<host>:<process id>".
std::string ProcessName();

// The linker's hash of this program, in hex.
std::string BuildId();

// How many CPUs this process may run on.
int UsableCpus();

// CPU time that the calling thread has used.
double ThreadCpuSeconds();

// The memory that this process holds now.
uint64_t MemoryBytes();

// Lowers the priority of this thread and those that it starts, and makes the process the kernel's
// first choice when memory runs out.
void YieldToOtherProcesses();

// Has SIGTERM sent to this process when the thread that started it ends. False if that was in the
// process `parent` and has ended already.
bool EndWithParent(pid_t parent);

}  // namespace faultgrid
