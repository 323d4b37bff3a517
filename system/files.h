#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// Whether anything is at `path`, be it only a broken link.
bool Exists(const std::filesystem::path& path);

// The content of a file or a pipe, up to 1 GiB. An error names the path; its code follows errno,
// so a missing file is NotFound.
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Replaces the file with one that has exactly these permissions. Readers, and the disk after a
// crash, see the old content or the new, and at no time is it open to more users than asked.
absl::Status WriteFileAtomically(const std::filesystem::path& path, absl::string_view bytes,
                                 std::filesystem::perms permissions);

// Those of the file, or what the umask gives a new one. No other thread may be making files.
std::filesystem::perms UsualPermissions(const std::filesystem::path& path);

// Writes an ordinary output file, with the permissions that the user's umask allows.
absl::Status WriteFile(const std::filesystem::path& path,
                       absl::FunctionRef<void(std::ostream&)> write);

// Makes the folder and its parents, unless they exist.
absl::Status MakeFolder(const std::filesystem::path& path);

inline constexpr auto kOwnerOnly = static_cast<std::filesystem::perms>(0600);
inline constexpr auto kPublicFile = static_cast<std::filesystem::perms>(0644);

// "<path>: cannot <action>: <what the errno value means>".
absl::Status FileError(const std::filesystem::path& path, absl::string_view action, int error);

}  // namespace faultgrid
