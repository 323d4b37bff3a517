#include "system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "system/descriptor.h"

namespace faultgrid {
namespace {

constexpr size_t kMaxReadBytes = size_t{1} << 30;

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
  return absl::ErrnoToStatus(error, absl::StrCat(path.string(), ": cannot ", action));
}

bool Exists(const std::filesystem::path& path) {
  struct stat info{};
  return lstat(path.c_str(), &info) == 0;
}

absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return FileError(path, "read it", errno);

  // A pipe has no size, so the limit is also checked while reading.
  struct stat info{};
  const size_t expected = fstat(file.number(), &info) == 0 ? info.st_size : 0;
  std::string bytes;
  if (expected <= kMaxReadBytes) bytes.reserve(expected);
  char chunk[1 << 16];
  while (true) {
    const ssize_t size = read(file.number(), chunk, sizeof chunk);
    if (size == 0) return bytes;
    if (size < 0 && errno == EINTR) continue;
    if (size < 0) return FileError(path, "read it", errno);
    if (std::max(expected, bytes.size() + size) > kMaxReadBytes) {
      return absl::InvalidArgumentError(absl::StrCat(
          path.string(), ": the file has over 1 GiB, which is the limit; give a part of it"));
    }
    bytes.append(chunk, size);
  }
}

std::filesystem::perms UsualPermissions(const std::filesystem::path& path) {
  const mode_t mask = umask(0077);
  umask(mask);
  struct stat info{};
  return static_cast<std::filesystem::perms>(stat(path.c_str(), &info) == 0 ? info.st_mode & 0777
                                                                            : 0666 & ~mask);
}

absl::Status WriteFileAtomically(const std::filesystem::path& path, absl::string_view bytes,
                                 std::filesystem::perms permissions) {
  std::string temporary = path.string() + ".XXXXXX";
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file.valid()) return FileError(path, "write it", errno);
  if (!WriteAll(file.number(), bytes) ||
      fchmod(file.number(), static_cast<mode_t>(permissions)) != 0 || fsync(file.number()) != 0 ||
      std::rename(temporary.c_str(), path.c_str()) != 0) {
    const int error = errno;
    unlink(temporary.c_str());
    return FileError(path, "write it", error);
  }
  return absl::OkStatus();
}

absl::Status MakeFolder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return error ? FileError(path, "make this folder", error.value()) : absl::OkStatus();
}

absl::Status WriteFile(const std::filesystem::path& path,
                       absl::FunctionRef<void(std::ostream&)> write) {
  std::ofstream file(path, std::ios::binary);
  if (file) write(file);
  if (file) file.close();
  return file ? absl::OkStatus() : FileError(path, "write it", errno);
}

}  // namespace faultgrid
