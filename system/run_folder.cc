#include "system/run_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "system/process.h"

namespace faultgrid {
namespace {

constexpr const char* kLockFile = "lock";

// A lock of the whole file. Unlike flock, this kind can be tested without being taken.
struct flock WriteLock() { return {.l_type = F_WRLCK, .l_whence = SEEK_SET}; }

absl::Status Unusable(const std::filesystem::path& store, int error) {
  return absl::FailedPreconditionError(absl::StrCat("cannot use the store ", store.string(), ": ",
                                                    std::generic_category().message(error),
                                                    "; name another with --store"));
}

absl::Status Held(const std::filesystem::path& store, const Descriptor& lock_file) {
  std::array<char, 512> holder{};
  const bool named = read(lock_file.number(), holder.data(), holder.size() - 1) > 0;
  const std::string held =
      absl::StrCat("the store ", store.string(), " is held by the coordinator ", holder.data());
  if (!named || absl::StartsWith(holder.data(), HostName() + ":")) {
    return absl::AlreadyExistsError(
        absl::StrCat(held, "; end it with `faultgrid stop --store ", store.string(), "`"));
  }
  return absl::FailedPreconditionError(
      held + ", on another host; reach it with --access, or use another --store");
}

}  // namespace

absl::StatusOr<RunFolder> RunFolder::Open(const std::filesystem::path& store) {
  const std::filesystem::path path = store / "run";
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct stat facts{};
  if (!folder.valid() || fstat(folder.number(), &facts) != 0) {
    if (errno != ENOENT) return Unusable(store, errno);
    return absl::NotFoundError(absl::StrCat("there is no store at ", store.string()));
  }
  if (facts.st_uid != geteuid()) {
    return absl::PermissionDeniedError(
        absl::StrCat("the store ", store.string(),
                     " belongs to another user; ask them for an access file, and use --access"));
  }
  if ((facts.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return absl::PermissionDeniedError(absl::StrCat(
        "other users can enter ", path.string(), "; run chmod 700 on it, or use another --store"));
  }
  return RunFolder(store, std::move(folder));
}

absl::StatusOr<RunFolder> RunFolder::Create(const std::filesystem::path& store) {
  std::error_code ignored;  // The next step fails too, and says why.
  std::filesystem::create_directories(store.parent_path(), ignored);
  for (const std::filesystem::path& folder : {store, store / "run"}) {
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) return Unusable(store, errno);
  }
  return Open(store);
}

std::string RunFolder::SocketAddress() const {
  return absl::StrCat("unix:/proc/self/fd/", folder_.number(), "/socket");
}

absl::Status RunFolder::CheckFree() const {
  const Descriptor file(openat(folder_.number(), kLockFile, O_RDONLY | O_CLOEXEC));
  struct flock lock = WriteLock();
  if (!file.valid() || fcntl(file.number(), F_OFD_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) {
    return absl::OkStatus();
  }
  return Held(store_, file);
}

absl::Status RunFolder::Lock() {
  Descriptor file(
      openat(folder_.number(), kLockFile, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!file.valid()) return Unusable(store_, errno);
  if (struct flock lock = WriteLock(); fcntl(file.number(), F_OFD_SETLK, &lock) != 0) {
    return errno == EAGAIN || errno == EACCES ? Held(store_, file) : Unusable(store_, errno);
  }
  if (ftruncate(file.number(), 0) != 0 || dprintf(file.number(), "%s", ProcessName().c_str()) < 0) {
    return Unusable(store_, errno);
  }
  lock_ = std::move(file);
  return absl::OkStatus();
}

bool RunFolder::IsGone() const {
  struct stat facts{};
  return fstat(lock_.number(), &facts) == 0 && facts.st_nlink == 0;
}

}  // namespace faultgrid
