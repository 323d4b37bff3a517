#include "formats/coverage/line_coverage.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "formats/coverage/reading.h"

namespace faultgrid {

size_t LineCoverage::Record(absl::string_view name, absl::string_view origin) {
  const auto [entry, is_new] =
      record_index_.try_emplace({std::string(name), std::string(origin)}, records_.size());
  if (is_new) records_.push_back({entry->first.first, entry->first.second});
  return entry->second;
}

uint32_t LineCoverage::File(absl::string_view path, absl::string_view spelling) {
  const auto [entry, is_new] = file_index_.try_emplace(path, files_.size());
  if (is_new) files_.push_back({entry->first, std::string(spelling.empty() ? path : spelling)});
  return entry->second;
}

uint32_t LineCoverage::Line(uint32_t file, uint32_t number) {
  const auto [entry, is_new] = files_[file].locations.try_emplace(number, locations_.size());
  if (is_new) locations_.emplace_back(file, number);
  return entry->second;
}

std::optional<uint32_t> LineCoverage::FindLine(absl::string_view path, uint32_t number) const {
  const auto file = file_index_.find(path);
  if (file == file_index_.end()) return std::nullopt;
  const auto& lines = files_[file->second].locations;
  return lines.contains(number) ? std::optional(lines.at(number)) : std::nullopt;
}

void LineCoverage::AddFunction(uint32_t file, absl::string_view name, uint32_t first,
                               uint32_t last) {
  if (!HasFunctionAt(file, first)) files_[file].functions[first] = {std::string(name), last};
}

absl::Status LineCoverage::CheckSize(absl::string_view file_name, size_t line) const {
  return CheckRunSize(records_.size(), locations_.size(), file_name, line);
}

std::vector<CodeLocation> LineCoverage::TakeLocations() {
  std::vector<CodeLocation> locations(locations_.size());
  absl::flat_hash_map<absl::string_view, int> uses;
  for (const SourceFile& file : files_) ++uses[file.spelling];
  for (const SourceFile& file : files_) {
    const std::string& spelling = uses[file.spelling] == 1 ? file.spelling : file.path;
    std::vector<std::pair<uint32_t, uint32_t>> lines(file.locations.begin(), file.locations.end());
    std::ranges::sort(lines);
    auto next = file.functions.begin();
    // Those that have started, the innermost last.
    std::vector<const Function*> open;
    for (const auto& [number, index] : lines) {
      for (; next != file.functions.end() && next->first <= number; ++next) {
        open.push_back(&next->second);
      }
      while (!open.empty() && open.back()->last != 0 && open.back()->last < number) open.pop_back();
      locations[index] = {.name = absl::StrCat(spelling, ":", number),
                          .file = file.path,
                          .function = open.empty() ? "" : open.back()->name,
                          .line = number};
    }
  }
  files_.clear();
  file_index_.clear();
  locations_.clear();
  return locations;
}

}  // namespace faultgrid
