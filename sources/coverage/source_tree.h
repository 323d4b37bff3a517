#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace faultgrid {

// Finds the source files that coverage names, though it was recorded elsewhere or knows only a
// class. It reads nothing outside its root. For one thread.
class SourceTree {
 public:
  // By default, the git work tree around the current folder, or else that folder.
  explicit SourceTree(const std::optional<std::filesystem::path>& root);

  const std::filesystem::path& root() const { return root_; }

  // An absolute path under the root becomes relative to it. Any other stays.
  std::string FromRoot(const std::string& file) const;

  // The file under the root whose path ends most like `file`, unless two do so equally.
  std::optional<std::filesystem::path> Find(const std::string& file);

  // Both are empty if there is no such file or line.
  absl::string_view TextOf(const std::string& file);
  absl::string_view LineOf(const std::string& file, uint32_t number);

 private:
  struct Source {
    std::optional<std::filesystem::path> path;
    std::optional<std::string> text;
    std::vector<absl::string_view> lines;
  };

  Source& SourceOf(const std::string& file);
  std::optional<std::filesystem::path> Within(const std::filesystem::path& path) const;
  std::optional<std::filesystem::path> Search(const std::filesystem::path& file);

  std::filesystem::path root_;
  // The tree's files by name, once a search needs them.
  std::optional<std::multimap<std::string, std::filesystem::path>> files_;
  std::map<std::string, Source> sources_;
};

// The regular files in and below a folder, sorted, but for those in hidden folders. It stops at
// `limit` entries of any kind, and says so in `is_whole`.
struct FolderListing {
  std::vector<std::filesystem::path> files;
  bool is_whole = true;
};
FolderListing ListFiles(const std::filesystem::path& folder, size_t limit);

}  // namespace faultgrid
