#include "sources/coverage/source_tree.h"

#include <algorithm>
#include <ranges>
#include <system_error>

#include "absl/strings/str_replace.h"
#include "formats/text/input.h"
#include "system/files.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

// A search in a larger tree, such as a home folder, is not worth the wait.
constexpr size_t kMaxSearchedEntries = 200'000;
constexpr size_t kMaxSourceBytes = size_t{32} << 20;

fs::path DefaultRoot() {
  fs::path here = fs::current_path();
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (Exists(folder / ".git")) return folder;
  }
  return here;
}

// How many parts at their ends two paths share. A class may be in a file of any JVM language.
size_t SharedEnd(const fs::path& one, const fs::path& other) {
  const bool is_class =
      one.extension() == ".java" && (other.extension() == ".kt" || other.extension() == ".groovy" ||
                                     other.extension() == ".scala");
  if (one.extension() != other.extension() && !is_class) return 0;
  size_t shared = 1;
  for (fs::path left = one.parent_path(), right = other.parent_path();
       left.has_filename() && left.filename() == right.filename();
       left = left.parent_path(), right = right.parent_path()) {
    ++shared;
  }
  return shared;
}

}  // namespace

FolderListing ListFiles(const fs::path& folder, size_t limit) {
  FolderListing listing;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         error);
  for (size_t seen = 0; entry != fs::end(entry) && seen < limit; entry.increment(error), ++seen) {
    if (entry->is_regular_file(error)) listing.files.push_back(entry->path());
    if (entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
  }
  listing.is_whole = entry == fs::end(entry);
  std::ranges::sort(listing.files);
  return listing;
}

SourceTree::SourceTree(const std::optional<fs::path>& root)
    : root_(fs::weakly_canonical(root ? *root : DefaultRoot())) {}

std::string SourceTree::FromRoot(const std::string& file) const {
  const fs::path relative = fs::path(file).lexically_relative(root_);
  return relative.empty() || *relative.begin() == ".." ? file : relative.string();
}

std::optional<fs::path> SourceTree::Within(const fs::path& path) const {
  std::error_code error;
  fs::path found = FromRoot(fs::canonical(path, error).string());
  if (error || found.is_absolute() || !fs::is_regular_file(root_ / found, error)) {
    return std::nullopt;
  }
  return found;
}

std::optional<fs::path> SourceTree::Search(const fs::path& file) {
  for (const fs::path& path : {root_ / file, file}) {
    if (auto found = Within(path)) return found;
  }
  if (!files_) {
    files_.emplace();
    for (const fs::path& path : ListFiles(root_, kMaxSearchedEntries).files) {
      files_->emplace(path.stem().string(), path);
    }
  }
  const fs::path* best = nullptr;
  // A class must be in the folders of its package.
  size_t most =
      file.extension() == ".java" && file.is_relative() ? std::ranges::distance(file) - 1 : 0;
  // For a file that is still there, as a system header or in another checkout, a name is too
  // little.
  if (file.is_absolute() && Exists(file)) most = 1;
  const auto [first, end] = files_->equal_range(file.stem().string());
  for (const fs::path& path : std::ranges::subrange(first, end) | std::views::values) {
    const size_t shared = SharedEnd(file, path);
    if (shared >= most) best = shared > most ? &path : nullptr;
    most = std::max(most, shared);
  }
  return best != nullptr ? Within(*best) : std::nullopt;
}

SourceTree::Source& SourceTree::SourceOf(const std::string& file) {
  const auto [source, is_new] = sources_.try_emplace(file);
  if (is_new && !file.empty())
    source->second.path = Search(absl::StrReplaceAll(file, {{"\\", "/"}}));
  return source->second;
}

std::optional<fs::path> SourceTree::Find(const std::string& file) { return SourceOf(file).path; }

absl::string_view SourceTree::TextOf(const std::string& file) {
  Source& source = SourceOf(file);
  if (!source.text) {
    std::error_code error;
    const bool fits = source.path && fs::file_size(root_ / *source.path, error) <= kMaxSourceBytes;
    source.text = fits ? ReadFile(root_ / *source.path).value_or("") : "";
  }
  return *source.text;
}

absl::string_view SourceTree::LineOf(const std::string& file, uint32_t number) {
  std::vector<absl::string_view>& lines = SourceOf(file).lines;
  if (lines.empty()) {
    for (absl::string_view rest = TextOf(file); !rest.empty();) lines.push_back(TakeLine(rest));
  }
  return number >= 1 && number <= lines.size() ? lines[number - 1] : "";
}

}  // namespace faultgrid
