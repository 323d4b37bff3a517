#include "sources/coverage/benchmark_cases.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/coverage/gzoltar.h"
#include "formats/text/input.h"
#include "sources/compressed_files.h"
#include "sources/coverage/source_tree.h"
#include "system/files.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFolderEntries = 1'000'000;
constexpr std::array kCaseFiles = {"spectra.csv", "matrix.txt", "tests.csv", "faults.csv",
                                   "triggers.csv"};

using CaseFiles = std::map<std::string, LineReader>;

bool IsArchive(const fs::path& path) {
  return path.extension() == ".tar" || path.extension() == ".tgz" ||
         path.stem().extension() == ".tar";
}

absl::StatusOr<std::vector<FailureGroup>> TriggersOf(const BenchmarkCase& one, LineReader* file) {
  std::vector<FailureGroup> triggers(one.faults.size());
  if (file == nullptr) {
    if (triggers.size() == 1) triggers[0].resize(one.run.failures.size());
    std::iota(triggers[0].begin(), triggers[0].end(), 0);
    return triggers;
  }
  ASSIGN_OR_RETURN(const std::string bytes, file->ReadAll());
  ASSIGN_OR_RETURN(const auto lists, ReadTriggers(bytes, file->file_name(), one.run));
  for (const FaultList& list : lists) {
    const auto fault = std::ranges::find(one.faults, list.fault, &FaultList::fault);
    if (fault == one.faults.end()) {
      return file->Error("faults.csv lacks the fault " + Quoted(list.fault), "add its location");
    }
    triggers[fault - one.faults.begin()] = list.items;
  }
  return triggers;
}

absl::StatusOr<BenchmarkCase> ReadCase(const fs::path& folder, CaseFiles& files) {
  const auto find = [&](const char* name) {
    const auto file = files.find(name);
    return file == files.end() ? nullptr : &file->second;
  };
  for (const char* name : {"spectra.csv", "matrix.txt", "faults.csv"}) {
    if (find(name) == nullptr) return FileError(folder / name, "read it", ENOENT);
  }
  ASSIGN_OR_RETURN(TestRun run,
                   ReadGzoltar(*find("spectra.csv"), *find("matrix.txt"), find("tests.csv")));
  BenchmarkCase one{.program = folder.parent_path().filename().string(),
                    .name = folder.filename().string(),
                    .run = Merge(std::move(run))};
  LineReader& faults = *find("faults.csv");
  ASSIGN_OR_RETURN(const std::string bytes, faults.ReadAll());
  ASSIGN_OR_RETURN(one.faults, ReadFaultLocations(bytes, faults.file_name(), one.run));
  ASSIGN_OR_RETURN(one.triggers, TriggersOf(one, find("triggers.csv")));
  return one;
}

absl::Status ReadArchive(const fs::path& archive, absl::FunctionRef<void(BenchmarkCase)> take) {
  // A case is read as soon as it is whole, whatever the order of the archive.
  using Contents = std::map<std::string, std::string>;
  std::map<fs::path, Contents> waiting;
  size_t waiting_bytes = 0;
  const auto finish = [&](const fs::path& folder, const Contents& contents) -> absl::Status {
    CaseFiles files;
    for (const auto& [name, bytes] : contents) {
      files.try_emplace(name, ChunksOf(bytes), (folder / name).string());
      waiting_bytes -= bytes.size();
    }
    ASSIGN_OR_RETURN(BenchmarkCase one, ReadCase(folder, files));
    take(std::move(one));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ForEachInArchive(archive, [&](const fs::path& path, LineReader file) {
    const std::string name = path.filename().string();
    if (std::ranges::find(kCaseFiles, name) == kCaseFiles.end()) return absl::OkStatus();
    const fs::path folder = (archive / path.relative_path()).lexically_normal().parent_path();
    ASSIGN_OR_RETURN(waiting[folder][name], file.ReadAll());
    waiting_bytes += waiting[folder][name].size();
    if (waiting_bytes > kMaxFileBytes) {
      return file.Error("over 1 GiB of the archive is cases that are not yet whole", "unpack it");
    }
    if (waiting[folder].size() < kCaseFiles.size()) return absl::OkStatus();
    return finish(folder, waiting.extract(folder).mapped());
  }));
  for (const auto& [folder, contents] : waiting) {
    if (contents.contains("faults.csv")) RETURN_IF_ERROR(finish(folder, contents));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<fs::path>> FindBenchmarkParts(const std::vector<fs::path>& paths) {
  std::vector<fs::path> parts;
  for (const fs::path& path : paths) {
    if (!Exists(path)) return FileError(path, "read it", ENOENT);
    const size_t before = parts.size();
    const FolderListing listing =
        fs::is_directory(path) ? ListFiles(path, kMaxFolderEntries) : FolderListing{{path}};
    for (const fs::path& file : listing.files) {
      if (IsArchive(file)) parts.push_back(file);
      if (file.filename() == "faults.csv") {
        parts.push_back(fs::absolute(file).lexically_normal().parent_path());
      }
    }
    if (parts.size() == before || !listing.is_whole) {
      return absl::InvalidArgumentError(absl::StrCat(
          path.string(), listing.is_whole ? ": there is no case here" : ": the folder is too large",
          "; give folders program/case/ with GZoltar's files and faults.csv, or tar archives"));
    }
  }
  return parts;
}

absl::Status ReadBenchmarkPart(const fs::path& part, absl::FunctionRef<void(BenchmarkCase)> take) {
  if (!fs::is_directory(part)) return ReadArchive(part, take);
  CaseFiles files;
  for (const char* name : kCaseFiles) {
    if (!Exists(part / name)) continue;
    ASSIGN_OR_RETURN(LineReader file, OpenFile(part / name));
    files.try_emplace(name, std::move(file));
  }
  ASSIGN_OR_RETURN(BenchmarkCase one, ReadCase(part, files));
  take(std::move(one));
  return absl::OkStatus();
}

}  // namespace faultgrid
