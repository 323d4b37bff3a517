#include "sources/compressed_files.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <cerrno>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "system/descriptor.h"
#include "system/files.h"

namespace faultgrid {
namespace {

// Small enough to stay in a core's cache between the read and the parse.
constexpr size_t kBlockBytes = size_t{128} << 10;

class Archive {
 public:
  static absl::StatusOr<std::shared_ptr<Archive>> Open(const std::filesystem::path& path,
                                                       int (*support_format)(archive*)) {
    auto opened = std::make_shared<Archive>();
    opened->name_ = path.string();
    opened->file_ = Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!opened->file_.valid()) return FileError(path, "read it", errno);
    archive* handle = opened->handle_.get();
    archive_read_support_filter_gzip(handle);
    archive_read_support_filter_xz(handle);
    archive_read_support_filter_zstd(handle);
    archive_read_support_format_empty(handle);
    support_format(handle);
    if (archive_read_open_fd(handle, opened->file_.number(), kBlockBytes) != ARCHIVE_OK) {
      return opened->Error();
    }
    return opened;
  }

  // Null at the end.
  absl::StatusOr<archive_entry*> NextEntry() {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(handle_.get(), &entry);
    if (result < ARCHIVE_WARN) return Error();
    return result == ARCHIVE_EOF ? nullptr : entry;
  }

  absl::StatusOr<absl::string_view> NextChunk() {
    const void* bytes = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    const int result = archive_read_data_block(handle_.get(), &bytes, &size, &offset);
    if (result < ARCHIVE_OK) return Error();
    return absl::string_view(static_cast<const char*>(bytes), result == ARCHIVE_EOF ? 0 : size);
  }

 private:
  absl::Status Error() const {
    const char* reason = archive_error_string(handle_.get());
    return absl::InvalidArgumentError(absl::StrCat(name_, ": the file is cut off or damaged (",
                                                   absl::NullSafeStringView(reason),
                                                   "); copy it again in full"));
  }

  std::string name_;
  Descriptor file_;
  std::unique_ptr<archive, decltype(&archive_read_free)> handle_{archive_read_new(),
                                                                 archive_read_free};
};

LineReader ReaderOfEntry(const std::shared_ptr<Archive>& archive, std::string name) {
  return {[archive] { return archive->NextChunk(); }, std::move(name)};
}

}  // namespace

absl::StatusOr<LineReader> OpenFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const auto archive, Archive::Open(path, archive_read_support_format_raw));
  ASSIGN_OR_RETURN(const archive_entry* entry, archive->NextEntry());
  if (entry == nullptr) return LineReader(ChunksOf(""), path.string());
  return ReaderOfEntry(archive, path.string());
}

absl::Status ForEachInArchive(
    const std::filesystem::path& path,
    absl::FunctionRef<absl::Status(const std::filesystem::path&, LineReader)> visit) {
  ASSIGN_OR_RETURN(const auto archive, Archive::Open(path, archive_read_support_format_tar));
  while (true) {
    ASSIGN_OR_RETURN(archive_entry * entry, archive->NextEntry());
    if (entry == nullptr) return absl::OkStatus();
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
    RETURN_IF_ERROR(visit(name, ReaderOfEntry(archive, absl::StrCat(path.string(), "/", name))));
  }
}

}  // namespace faultgrid
