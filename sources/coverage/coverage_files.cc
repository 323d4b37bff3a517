#include "sources/coverage/coverage_files.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "formats/coverage/coverage_py.h"
#include "formats/coverage/gzoltar.h"
#include "formats/coverage/json_reports.h"
#include "formats/coverage/lcov.h"
#include "formats/coverage/reading.h"
#include "formats/coverage/tcm.h"
#include "formats/coverage/xml_reports.h"
#include "formats/text/input.h"
#include "sources/compressed_files.h"
#include "system/files.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFolderEntries = 2'000'000;

struct InputFile {
  fs::path path;
  // It was found in a folder, where files of other kinds do no harm.
  bool is_found = false;
  // As CoverageRecord has it.
  std::string origin;
};

enum class Format { kUnknown, kTcm, kLcov, kCoveragePyDatabase, kJson, kJunit, kJacoco };

std::string Without(std::initializer_list<absl::string_view> endings, std::string name) {
  for (const absl::string_view ending : endings) {
    if (absl::EndsWithIgnoreCase(name, ending)) name.resize(name.size() - ending.size());
  }
  return name;
}

std::string Uncompressed(const fs::path& path) { return Without({".gz", ".xz", ".zst"}, path); }

std::string WithoutExtensions(const fs::path& path) {
  return Without({".gcov.json", ".json", ".xml", ".info", ".lcov", ".tcm"}, Uncompressed(path));
}

// The part of XML that starts with its root element, if `head` holds that.
absl::string_view FromRootElement(absl::string_view head) {
  while (head.size() > 1 && (head[1] == '?' || head[1] == '!')) {
    const size_t end = absl::StartsWith(head, "<!--") ? head.find("-->") : 1;
    head.remove_prefix(std::min(head.find('<', end), head.size()));
  }
  return head;
}

Format FormatOf(absl::string_view head) {
  if (absl::StartsWith(head, "SQLite format 3")) return Format::kCoveragePyDatabase;
  head = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(head, "\xEF\xBB\xBF"));
  const auto has_line = [&](const char* start) {
    return absl::StartsWith(head, start) || absl::StrContains(head, absl::StrCat("\n", start));
  };
  if (absl::StartsWith(head, "{")) return Format::kJson;
  if (absl::StartsWith(head, "<")) {
    if (absl::StartsWith(FromRootElement(head), "<report")) return Format::kJacoco;
    return absl::StrContains(head, "<testsuite") ? Format::kJunit : Format::kUnknown;
  }
  if (has_line("#tests") || has_line("#metadata")) return Format::kTcm;
  return has_line("TN:") || has_line("SF:") ? Format::kLcov : Format::kUnknown;
}

absl::Status UnknownFormat(LineReader& file) {
  const absl::string_view head = file.Head();
  if (head.empty()) return file.Error("the file is empty", kRecordAgain);
  if (absl::StartsWith(head, "\x01\xC0\xC0")) {
    return file.Error("this is JaCoCo's binary data", "turn it into XML with `jacococli report`");
  }
  if (absl::StartsWith(FromRootElement(head), "<coverage")) {
    return file.Error("a Cobertura report does not say which test ran a line",
                      "use `faultgrid locate -- COMMAND`, or see docs/coverage.md");
  }
  if (absl::StartsWith(head, "\xFF\xFE") || absl::StartsWith(head, "\xFE\xFF")) {
    return TextOf(head, file.file_name()).status();
  }
  return file.Error("the file is in no format that locate reads",
                    "give GZoltar, TCM, LCOV, coverage.py, gcov JSON, JaCoCo XML or JUnit XML");
}

absl::Status ReadJson(absl::string_view text, const InputFile& input, Recording& recording) {
  const std::string name = input.path.string();
  if (absl::StrContains(text, "\"gcc_version\"")) {
    ASSIGN_OR_RETURN(const auto objects, ReadGcovJson(text, name, recording.coverage));
    const size_t record = recording.coverage.Record("", input.origin);
    for (const GcovObject& object : objects) {
      for (const uint32_t line : object.covered) recording.coverage.Cover(record, line);
    }
    return recording.coverage.CheckSize(name, 1);
  }
  // In a folder, a whole document of another tool is none of our business.
  if (input.is_found && !absl::StrContains(text, "\"show_contexts\"") &&
      absl::EndsWith(absl::StripAsciiWhitespace(text), "}")) {
    return absl::OkStatus();
  }
  recording.coverage_py_file = name;
  return ReadCoveragePyJson(text, name, recording.coverage);
}

absl::Status SetWhole(absl::StatusOr<TestRun> run, const fs::path& path, Recording& recording) {
  if (recording.whole) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(),
                     ": this is a second test run; give one at a time, or compare "
                     "methods on many with `faultgrid study locate`"));
  }
  ASSIGN_OR_RETURN(recording.whole, std::move(run));
  return absl::OkStatus();
}

absl::Status Read(const InputFile& input, Recording& recording) {
  ASSIGN_OR_RETURN(LineReader file, OpenFile(input.path));
  const Format format = FormatOf(file.Head());
  if (format == Format::kUnknown) {
    const bool may_be_other = input.path.extension() == ".xml" || input.path.extension() == ".json";
    return input.is_found && may_be_other && file.Head().size() > 100 ? file.status()
                                                                      : UnknownFormat(file);
  }
  if (format == Format::kTcm) {
    RETURN_IF_ERROR(SetWhole(ReadTcm(file), input.path, recording));
    if (!file.ends_within_line()) return absl::OkStatus();
    recording.notes.push_back(
        absl::StrCat(file.file_name(), ":", file.number(),
                     ": the last row has no line break, so it may be cut off."));
    return absl::OkStatus();
  }
  if (format == Format::kLcov) return ReadLcov(file, input.origin, recording.coverage);

  ASSIGN_OR_RETURN(std::string bytes, file.ReadAll());
  const std::string& name = file.file_name();
  if (format == Format::kJson) return ReadJson(bytes, input, recording);
  if (format == Format::kJacoco) return ReadJacoco(bytes, name, input.origin, recording.coverage);
  if (format == Format::kJunit) {
    ASSIGN_OR_RETURN(std::vector<TestOutcome> outcomes, ReadJunit(bytes, name));
    std::ranges::move(outcomes, std::back_inserter(recording.outcomes));
    return absl::OkStatus();
  }
  recording.coverage_py_file = name;
  return ReadCoveragePyDatabase(std::move(bytes), name, recording.coverage);
}

enum class GzoltarFile { kSpectra, kMatrix, kTests };
using GzoltarFiles = std::map<GzoltarFile, fs::path>;

std::optional<GzoltarFile> GzoltarFileNamed(const fs::path& path) {
  const std::string name = absl::AsciiStrToLower(Uncompressed(path.filename()));
  if (name == "spectra.csv" || name == "spectra") return GzoltarFile::kSpectra;
  if (name == "matrix.txt" || name == "matrix") return GzoltarFile::kMatrix;
  if (name == "tests.csv" || name == "tests") return GzoltarFile::kTests;
  return std::nullopt;
}

absl::StatusOr<TestRun> ReadGzoltarFiles(GzoltarFiles files) {
  // One file stands for those beside it.
  const fs::path given = files.begin()->second;
  for (const char* name :
       {"spectra.csv", "matrix.txt", "tests.csv", "spectra", "matrix", "tests"}) {
    const fs::path path = given.parent_path() / name;
    if (fs::is_regular_file(path)) files.try_emplace(*GzoltarFileNamed(path), path);
  }
  if (!files.contains(GzoltarFile::kSpectra) || !files.contains(GzoltarFile::kMatrix)) {
    return absl::NotFoundError(
        absl::StrCat(given.string(), ": GZoltar's ",
                     files.contains(GzoltarFile::kMatrix) ? "spectra.csv" : "matrix.txt",
                     " is not beside it; give the whole folder of its text report"));
  }
  ASSIGN_OR_RETURN(LineReader spectra, OpenFile(files[GzoltarFile::kSpectra]));
  ASSIGN_OR_RETURN(LineReader matrix, OpenFile(files[GzoltarFile::kMatrix]));
  if (!files.contains(GzoltarFile::kTests)) return ReadGzoltar(spectra, matrix, nullptr);
  ASSIGN_OR_RETURN(LineReader tests, OpenFile(files[GzoltarFile::kTests]));
  return ReadGzoltar(spectra, matrix, &tests);
}

bool MayHoldCoverage(const fs::path& path) {
  const std::string name = path.filename().string();
  return WithoutExtensions(name) != Uncompressed(name) || name == ".coverage" ||
         absl::StartsWith(name, ".coverage.") || GzoltarFileNamed(path);
}

absl::StatusOr<std::vector<InputFile>> FindInputs(const std::vector<fs::path>& paths) {
  std::vector<InputFile> inputs;
  for (const fs::path& path : paths) {
    if (!fs::is_directory(path)) {
      inputs.push_back({path, false, WithoutExtensions(path)});
      continue;
    }
    const FolderListing listing = ListFiles(path, kMaxFolderEntries);
    if (!listing.is_whole) {
      return absl::InvalidArgumentError(absl::StrCat(
          path.string(), ": the folder has over 2 million files; give the one with the coverage"));
    }
    for (const fs::path& file : listing.files) {
      if (!MayHoldCoverage(file)) continue;
      inputs.push_back({file, true, WithoutExtensions(file.lexically_relative(path))});
    }
  }
  return inputs;
}

absl::Status CheckParts(Recording& recording, const fs::path& first) {
  const auto refuse = [&](absl::string_view message) {
    return absl::InvalidArgumentError(absl::StrCat(first.string(), ": ", message));
  };
  const bool has_records = !recording.coverage.records().empty();
  if (recording.whole) {
    if (has_records || !recording.outcomes.empty()) {
      recording.notes.emplace_back(
          "The GZoltar or TCM files are a whole run; the others are unused.");
    }
    recording.coverage_py_file.reset();
  } else if (!has_records && recording.coverage_py_file) {
    return absl::InvalidArgumentError(
        absl::StrCat(*recording.coverage_py_file,
                     ": the data does not say which test ran a line; record it with `pytest --cov "
                     "--cov-context=test`, or use `faultgrid locate -- pytest`"));
  } else if (!has_records) {
    return refuse(
        "there is no coverage here; give that of each test too, or run the tests with `faultgrid "
        "locate -- COMMAND`");
  } else if (recording.outcomes.empty()) {
    return refuse("the coverage does not say which tests failed; give the run's JUnit XML too");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Recording> ReadCoverageFiles(const std::vector<fs::path>& paths) {
  ASSIGN_OR_RETURN(const std::vector<InputFile> inputs, FindInputs(paths));
  Recording recording;
  std::map<fs::path, GzoltarFiles> reports;
  for (const InputFile& input : inputs) {
    const std::optional<GzoltarFile> part = GzoltarFileNamed(input.path);
    if (!part || !Exists(input.path)) {
      RETURN_IF_ERROR(Read(input, recording));
    } else if (!input.is_found || *part != GzoltarFile::kTests) {
      reports[input.is_found ? input.path.parent_path() : ""][*part] = input.path;
    }
  }
  for (const auto& [folder, files] : reports) {
    RETURN_IF_ERROR(SetWhole(ReadGzoltarFiles(files), files.begin()->second, recording));
  }
  RETURN_IF_ERROR(CheckParts(recording, paths.front()));
  return recording;
}

}  // namespace faultgrid
