#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace faultgrid {

// The name in every certificate that `serve` makes. A client trusts that one certificate alone, so
// the coordinator may be reached under any host name.
inline constexpr const char* kCertificateName = "faultgrid";

// All that is needed to reach a coordinator over TCP.
struct Access {
  // "host:port".
  std::string address;
  // PEM.
  std::string certificate;
  // Secret. No message or log may show it.
  std::string token;
};

// NotFound if there is no such file.
absl::StatusOr<Access> ReadAccessFile(const std::filesystem::path& path);

// Only the owner can read the file. It replaces an access file, but no other.
absl::Status WriteAccessFile(const std::filesystem::path& path, const Access& access);

}  // namespace faultgrid
