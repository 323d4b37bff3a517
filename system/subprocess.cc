#include "system/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "system/descriptor.h"
#include "system/files.h"
#include "system/interrupt.h"

namespace faultgrid {
namespace {

constexpr int kPollMillis = 25;

std::vector<char*> PointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> EnvironmentWith(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!added.contains({*entry, std::strcspn(*entry, "=")})) entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : added) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

absl::StatusOr<pid_t> Start(const ProgramCall& call) {
  const std::optional<std::filesystem::path> program = FindProgram(call.arguments.front());
  if (!program) {
    return absl::NotFoundError(absl::StrCat("there is no program '", call.arguments.front(),
                                            "'; check its name and PATH"));
  }
  std::vector<std::string> arguments = call.arguments;
  std::vector<std::string> environment = EnvironmentWith(call.environment);

  constexpr int kWrite = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, call.output.c_str(), kWrite, 0600);
  if (call.errors) {
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, call.errors->c_str(), kWrite, 0600);
  } else {
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  if (call.folder) posix_spawn_file_actions_addchdir_np(&files, call.folder->c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t child = 0;
  const int error = posix_spawn(&child, program->c_str(), &files, &attributes,
                                PointersTo(arguments).data(), PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) return FileError(*program, "run it", error);
  return child;
}

// The child is not reaped, so its id still names its group and no other.
bool HasEnded(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == child;
}

}  // namespace

std::string ProgramEnd::Describe() const {
  const char* name = sigabbrev_np(signal);
  if (signal == 0) return absl::StrCat("exit status ", exit_status);
  return name != nullptr ? absl::StrCat("signal SIG", name) : absl::StrCat("signal ", signal);
}

absl::StatusOr<ProgramEnd> RunProgram(const ProgramCall& call) {
  ASSIGN_OR_RETURN(const pid_t child, Start(call));
  const Descriptor watch(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
  ProgramEnd end;
  const absl::Time deadline = absl::Now() + call.time_limit;
  while (!HasEnded(child) && !Interrupted() && !end.stopped) {
    pollfd ended = {.fd = watch.number(), .events = POLLIN};
    if (poll(&ended, 1, kPollMillis) == 0) {
      end.stopped = absl::Now() > deadline && !(call.limited_until && Exists(*call.limited_until));
    }
  }
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (Interrupted()) return absl::CancelledError("the tests were stopped");
  end.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  end.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return end;
}

std::optional<std::filesystem::path> FindProgram(const std::string& name) {
  const char* variable = std::getenv("PATH");
  const char* folders = absl::StrContains(name, '/') || variable == nullptr ? "" : variable;
  for (const absl::string_view folder : absl::StrSplit(folders, ':')) {
    std::error_code error;
    auto path = std::filesystem::absolute(std::filesystem::path(std::string(folder)) / name, error);
    if (access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path, error)) {
      return path;
    }
  }
  return std::nullopt;
}

std::string BeforeVariable(const std::string& item, char separator, const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr || *value == '\0' ? item : item + separator + value;
}

absl::StatusOr<ScratchFolder> ScratchFolder::Create() {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path()) / "faultgrid-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return FileError(name, "make this folder", errno);
  ScratchFolder folder;
  folder.path_ = name;
  return folder;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace faultgrid
