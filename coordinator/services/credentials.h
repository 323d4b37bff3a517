#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

namespace faultgrid {

// What a coordinator proves itself with over TCP, and what it asks of its callers.
struct Credentials {
  // Both PEM.
  std::string certificate;
  std::string private_key;
  std::string token;
};

// Reads the credentials in the store's folder, after making them if there are none. They outlast
// restarts, so that access files stay good.
absl::StatusOr<Credentials> LoadCredentials(const std::filesystem::path& store);

}  // namespace faultgrid
