#include "sources/coverage/test_code.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace faultgrid {
namespace {

using Path = std::filesystem::path;

enum class Kind { kProgram, kTest, kLibrary };

bool IsAnyOf(absl::string_view word, std::initializer_list<absl::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool IsLibrary(absl::string_view path) {
  const auto starts = [&](const char* start) { return absl::StartsWith(path, start); };
  const auto holds = [&](const char* part) { return absl::StrContains(path, part); };
  return std::ranges::any_of(std::array{"/usr/include/", "/usr/local/include/", "/usr/lib/gcc/"},
                             starts) ||
         std::ranges::any_of(std::array{"/include/c++/", "include/gtest/", "include/gmock/",
                                        "googletest/src/", "googlemock/src/"},
                             holds);
}

bool HasTestName(const Path& path) {
  const std::string stem = path.stem().string();
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(stem), absl::ByAnyChar("_-."));
  const auto is_test = [](const std::string& word) {
    return IsAnyOf(absl::AsciiStrToLower(word),
                   {"test", "tests", "unittest", "unittests", "conftest", "__tests__"});
  };
  const Path folder = path.parent_path();
  return is_test(words.front()) || is_test(words.back()) || absl::EndsWith(stem, "Test") ||
         absl::EndsWith(stem, "Tests") ||
         std::ranges::any_of(folder, [&](const Path& part) { return is_test(part.string()); });
}

// The folder that holds all the files outside the root. Its own path says nothing about them.
Path CommonFolder(const std::vector<Path>& files) {
  std::optional<Path> common;
  for (const Path& file : files) {
    if (!common) common = file.parent_path();
    while (std::ranges::mismatch(*common, file).in1 != common->end()) {
      common = common->parent_path();
    }
  }
  return common.value_or("");
}

// `Suite` for `pkg.Suite#test` and `pkg.Suite$Nested.test`.
absl::flat_hash_set<std::string> ClassesOfTests(const TestRun& run) {
  absl::flat_hash_set<std::string> classes;
  for (const RecordedTest& test : run.tests) {
    absl::string_view name = test.name;
    name = name.substr(0, name.find_first_of("([ "));
    const size_t end = name.find_first_of("$#:");
    name = name.substr(0, end != absl::string_view::npos ? end : name.rfind('.'));
    classes.emplace(name.substr(name.rfind('.') + 1));
  }
  return classes;
}

std::map<std::string, Kind> KindsOfFiles(const TestRun& run, const SourceTree& sources) {
  std::map<std::string, Kind> kinds;
  for (const CodeLocation& location : run.locations) kinds.try_emplace(location.file);
  const auto path_of = [&](const std::string& file) {
    return Path(absl::StrReplaceAll(sources.FromRoot(file), {{"\\", "/"}}));
  };
  std::vector<Path> outside;
  for (auto& [file, kind] : kinds) {
    if (IsLibrary(file)) {
      kind = Kind::kLibrary;
    } else if (path_of(file).is_absolute()) {
      outside.push_back(path_of(file));
    }
  }
  const Path common = CommonFolder(outside);
  const absl::flat_hash_set<std::string> test_classes = ClassesOfTests(run);
  for (auto& [file, kind] : kinds) {
    if (kind == Kind::kLibrary || file.empty()) continue;
    Path path = path_of(file);
    if (path.is_absolute()) path = path.lexically_relative(common);
    // A Java program may well have a class ChiSquareTest, or a package `test`.
    const bool is_test =
        path.extension() == ".java"
            ? test_classes.contains(path.stem().string()) || absl::StrContains(file, "src/test/")
            : HasTestName(path);
    if (is_test) kind = Kind::kTest;
  }
  return kinds;
}

}  // namespace

CodeKinds SortOutTestCode(const TestRun& run, const SourceTree& sources) {
  std::map<std::string, Kind> files = KindsOfFiles(run, sources);
  CodeKinds kinds{.program = BitSet(run.locations.size()), .tests = BitSet(run.locations.size())};
  absl::flat_hash_set<absl::string_view> named;
  for (size_t i = 0; i < run.locations.size(); ++i) {
    const CodeLocation& location = run.locations[i];
    const Kind kind = files[location.file];
    if (kind == Kind::kLibrary) continue;
    // GoogleTest's TEST makes a class with this ending, in whatever file.
    if (kind == Kind::kProgram && !absl::StrContains(location.function, "_Test::")) {
      kinds.program.Add(i);
      continue;
    }
    kinds.tests.Add(i);
    if (named.insert(location.file).second) {
      kinds.test_files.push_back(sources.FromRoot(location.file));
    }
  }
  std::ranges::sort(kinds.test_files);
  return kinds;
}

}  // namespace faultgrid
