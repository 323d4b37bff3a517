#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "engine/localization/test_run.h"

namespace faultgrid {

// What one test ran, in a format that does not say how it ended.
struct CoverageRecord {
  // What the format calls the test. May be empty.
  std::string name;
  // The path of the file that holds it, without extensions, if that may name the test.
  std::string origin;
  BitSet covered;
};

// Gathers which lines of which files each test ran, from any number of files.
class LineCoverage {
 public:
  // These three find what they name, or add it, and return its index.
  size_t Record(absl::string_view name, absl::string_view origin);
  // `spelling` is the input's, if that is relative to a folder that it names elsewhere.
  uint32_t File(absl::string_view path, absl::string_view spelling = "");
  uint32_t Line(uint32_t file, uint32_t number);

  std::optional<uint32_t> FindLine(absl::string_view path, uint32_t number) const;

  void Cover(size_t record, uint32_t line) {
    BitSet& covered = records_[record].covered;
    covered.MakeRoom(locations_.size());
    covered.Add(line);
  }
  // With `last` 0, it lasts until the next function starts.
  void AddFunction(uint32_t file, absl::string_view name, uint32_t first, uint32_t last);
  bool HasFunctionAt(uint32_t file, uint32_t first) const {
    return files_[file].functions.contains(first);
  }

  absl::Status CheckSize(absl::string_view file_name, size_t line) const;

  std::vector<CoverageRecord>& records() { return records_; }
  // Each is named `file:line` as the input spells it, unless two files are spelled alike, and has
  // the innermost function around it.
  std::vector<CodeLocation> TakeLocations();

 private:
  struct Function {
    std::string name;
    uint32_t last = 0;
  };
  struct SourceFile {
    std::string path;
    std::string spelling;
    absl::flat_hash_map<uint32_t, uint32_t> locations;
    // By first line.
    std::map<uint32_t, Function> functions;
  };

  std::vector<CoverageRecord> records_;
  absl::flat_hash_map<std::pair<std::string, std::string>, size_t> record_index_;
  std::vector<SourceFile> files_;
  absl::flat_hash_map<std::string, uint32_t> file_index_;
  // Their files and numbers.
  std::vector<std::pair<uint32_t, uint32_t>> locations_;
};

}  // namespace faultgrid
