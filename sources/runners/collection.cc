#include "sources/runners/collection.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "sources/runners/runners.h"
#include "system/files.h"
#include "system/subprocess.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

constexpr size_t kQuotedLines = 8;
constexpr size_t kQuotedBytes = 1000;

// Whether it is linked in or loaded, the program holds the names of GoogleTest's symbols or flags.
bool IsGoogleTest(const fs::path& program) {
  const std::string bytes = ReadFile(program).value_or("");
  return absl::StartsWith(bytes, "\177ELF") && (absl::StrContains(bytes, "gtest_list_tests") ||
                                                absl::StrContains(bytes, "7testing8internal"));
}

absl::StatusOr<Recording> Run(const TestCommand& command, const fs::path& root,
                              const fs::path& scratch) {
  const std::string name = fs::path(command.words.front()).filename().string();
  if (constexpr std::array kJava = {"mvn", "mvnw", "gradle", "gradlew", "ant", "java"};
      std::ranges::find(kJava, name) != kJava.end()) {
    return absl::InvalidArgumentError(
        "locate does not run Java tests; record them with GZoltar, as docs/coverage.md shows, and "
        "give its folder");
  }
  if (name == "ctest") return RunCtest(command, scratch);
  const auto is_cmake_build = [](const fs::path& folder) {
    return Exists(folder / "CTestTestfile.cmake");
  };
  if ((name == "make" || name == "ninja" || name == "cmake") &&
      (is_cmake_build(".") || std::ranges::any_of(command.words, is_cmake_build))) {
    return absl::InvalidArgumentError(
        "locate must start ctest itself; build first, then use `-- ctest --test-dir BUILD`");
  }
  const std::optional<fs::path> program = FindProgram(command.words.front());
  if (program && IsGoogleTest(*program)) return RunGoogleTest(command, scratch);
  return RunPytest(command, root, scratch);
}

}  // namespace

absl::Status RunnerError(absl::string_view problem, const fs::path& output) {
  const std::string bytes = ReadFile(output).value_or("");
  const absl::string_view end =
      absl::string_view(bytes).substr(bytes.size() - std::min(bytes.size(), kQuotedBytes));
  std::vector<absl::string_view> lines = absl::StrSplit(end, '\n', absl::SkipWhitespace());
  lines.erase(lines.begin(), lines.end() - std::min(lines.size(), kQuotedLines));
  return absl::InvalidArgumentError(absl::StrCat(
      problem, lines.empty() ? "" : ". Its output ends: ", absl::StrJoin(lines, " | ")));
}

absl::Status WriteScratchFile(const fs::path& path, absl::string_view bytes) {
  return WriteFile(path, [&](std::ostream& out) { out << bytes; });
}

absl::StatusOr<Recording> CollectCoverage(const TestCommand& command, const fs::path& root) {
  ASSIGN_OR_RETURN(const ScratchFolder scratch, ScratchFolder::Create());
  ASSIGN_OR_RETURN(Recording recording, Run(command, root, scratch.path()));
  recording.collected = true;
  return recording;
}

}  // namespace faultgrid
