#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace faultgrid {

struct ProgramCall {
  // The first is looked up on the PATH. No shell reads them.
  std::vector<std::string> arguments;
  // Added to this process's.
  std::map<std::string, std::string> environment;
  // By default, this process's.
  std::optional<std::filesystem::path> folder;
  // The file for its standard output, and for its standard error unless that has its own.
  std::filesystem::path output;
  std::optional<std::filesystem::path> errors;
  absl::Duration time_limit = absl::InfiniteDuration();
  // The limit holds only until this file exists.
  std::optional<std::filesystem::path> limited_until;
};

struct ProgramEnd {
  // One of the two is 0.
  int exit_status = 0;
  int signal = 0;
  // It was killed for passing its time limit.
  bool stopped = false;

  bool ok() const { return exit_status == 0 && signal == 0; }
  // "exit status 3" or "signal SIGSEGV".
  std::string Describe() const;
};

// Runs a program to its end, in a process group of its own that does not outlive it. NotFound if
// there is no such program, and Cancelled if this process is interrupted.
absl::StatusOr<ProgramEnd> RunProgram(const ProgramCall& call);

// The file that RunProgram would run for this name.
std::optional<std::filesystem::path> FindProgram(const std::string& name);

// The variable's value with `item` in front of it.
std::string BeforeVariable(const std::string& item, char separator, const char* variable);

// A new folder that only its owner can enter, and that is removed with this object.
class ScratchFolder {
 public:
  static absl::StatusOr<ScratchFolder> Create();
  ScratchFolder(ScratchFolder&& other) noexcept { path_.swap(other.path_); }
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  ScratchFolder() = default;

  std::filesystem::path path_;
};

}  // namespace faultgrid
