#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"

namespace faultgrid {

// 256 bits that nobody can guess, as 64 hex digits.
inline absl::StatusOr<std::string> MakeSecret() {
  std::string bytes(32, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    return absl::ErrnoToStatus(errno, "cannot get random bytes");
  }
  return absl::BytesToHexString(bytes);
}

}  // namespace faultgrid
