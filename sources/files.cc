#include "sources/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

bool WriteAll(int file, absl::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

absl::Status FileError(const std::filesystem::path& path, absl::string_view action, int error) {
  return absl::ErrnoToStatus(error, absl::StrCat(Printable(path.string()), ": cannot ", action));
}

bool Exists(const std::filesystem::path& path) {
  struct stat info{};
  return lstat(path.c_str(), &info) == 0;
}

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return FileError(path, "read it", errno);
  const absl::Cleanup closer = [file] { close(file); };

  // A pipe has no size, so the limit is also checked while reading.
  struct stat info{};
  const size_t expected = fstat(file, &info) == 0 ? info.st_size : 0;
  std::string bytes;
  if (expected <= kMaxFileBytes) bytes.reserve(expected);
  char chunk[1 << 16];
  while (true) {
    const ssize_t size = read(file, chunk, sizeof chunk);
    if (size == 0) return bytes;
    if (size < 0 && errno == EINTR) continue;
    if (size < 0) return FileError(path, "read it", errno);
    if (std::max(expected, bytes.size() + size) > kMaxFileBytes)
      return TooLargeError(path.string());
    bytes.append(chunk, size);
  }
}

absl::Status WriteFileAtomically(const std::filesystem::path& path, absl::string_view bytes,
                                 std::filesystem::perms permissions) {
  std::string temporary = path.string() + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return FileError(path, "write it", errno);
  const absl::Cleanup closer = [file] { close(file); };
  if (WriteAll(file, bytes) && fchmod(file, static_cast<mode_t>(permissions)) == 0 &&
      fsync(file) == 0 && std::rename(temporary.c_str(), path.c_str()) == 0) {
    return absl::OkStatus();
  }
  const int error = errno;
  unlink(temporary.c_str());
  return FileError(path, "write it", error);
}

}  // namespace faultgrid
