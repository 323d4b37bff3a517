#include "client/local_coordinator.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "system/descriptor.h"
#include "system/process.h"
#include "system/run_folder.h"

namespace faultgrid {

absl::Status StartLocalCoordinator(const std::filesystem::path& store, std::optional<int> workers) {
  std::vector<std::string> arguments = {"serve", "--on-demand", "--store", store.string()};
  if (workers) arguments.push_back(absl::StrCat("--threads=", *workers));

  // Its standard error is this pipe until it listens, and its log from then on. So the pipe ends
  // either empty or with the reason why it could not start.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe");
  const Descriptor reading(ends[0]);
  {
    const Descriptor writing(ends[1]);
    RETURN_IF_ERROR(
        SpawnSelf(arguments, {.detach = true, .error_descriptor = writing.number()}).status());
  }
  std::string complaint;
  std::array<char, 1024> chunk{};
  for (ssize_t size = 0; (size = read(reading.number(), chunk.data(), chunk.size())) > 0;) {
    complaint.append(chunk.data(), size);
  }
  if (complaint.empty() || absl::IsAlreadyExists(CheckStoreFree(store))) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StripPrefix(absl::StripAsciiWhitespace(complaint), "faultgrid: "));
}

absl::Status CheckStoreFree(const std::filesystem::path& store) {
  const absl::StatusOr<RunFolder> folder = RunFolder::Open(store);
  if (folder.ok()) return folder->CheckFree();
  return absl::IsNotFound(folder.status()) ? absl::OkStatus() : folder.status();
}

absl::Status AwaitStoreFree(const std::filesystem::path& store) {
  const absl::Time deadline = absl::Now() + absl::Seconds(30);
  absl::Status status;
  while (absl::IsAlreadyExists(status = CheckStoreFree(store)) && absl::Now() < deadline) {
    absl::SleepFor(absl::Milliseconds(2));
  }
  return status;
}

}  // namespace faultgrid
