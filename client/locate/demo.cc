#include <filesystem>
#include <string>
#include <vector>

#include "base/status_macros.h"
#include "client/cli/terminal.h"
#include "client/locate/commands.h"
#include "examples/shop.h"
#include "sources/runners/runners.h"
#include "system/subprocess.h"

namespace faultgrid {

absl::Status ShowLocate(const JobOptions& job) {
  for (const std::string tool : {"gcc", "gcov", "make", "cmake", "ctest"}) {
    if (FindProgram(tool)) continue;
    Say("This part builds a C program, and is skipped because " + tool + " is not installed.");
    return absl::OkStatus();
  }
  Say("examples/shop is a small C program with three wrong lines. Building it with --coverage.");
  ASSIGN_OR_RETURN(const ScratchFolder scratch, ScratchFolder::Create());
  const std::filesystem::path& shop = scratch.path();
  const std::string build = shop / "build";
  RETURN_IF_ERROR(WriteScratchFile(shop / "CMakeLists.txt", ShopBuildFile()));
  RETURN_IF_ERROR(WriteScratchFile(shop / "shop.c", ShopProgram()));
  RETURN_IF_ERROR(WriteScratchFile(shop / "shop_test.c", ShopTests()));
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"cmake", "-S", shop, "-B", build, "-DCMAKE_C_COMPILER=gcc"},
           {"cmake", "--build", build}}) {
    ASSIGN_OR_RETURN(const ProgramEnd end,
                     RunProgram({.arguments = words, .output = shop / "log"}));
    if (!end.ok()) return RunnerError("cmake cannot build the example", shop / "log");
  }
  LocateCommand command{.tests = {.words = {"ctest", "--test-dir", build}}, .job = job};
  command.job.output.source_root = shop;
  command.job.output.top = 5;
  return Run(command);
}

}  // namespace faultgrid
