#include "base/digest.h"

#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/escaping.h"

namespace faultgrid {

Digest Digest::Of(absl::string_view content) {
  Digest digest;
  SHA256(reinterpret_cast<const unsigned char*>(content.data()), content.size(),
         digest.bytes_.data());
  return digest;
}

absl::StatusOr<Digest> Digest::FromBytes(absl::string_view bytes) {
  Digest digest;
  if (bytes.size() != digest.bytes_.size()) {
    return absl::InvalidArgumentError("a SHA-256 hash must have 32 bytes");
  }
  std::ranges::copy(bytes, digest.bytes_.begin());
  return digest;
}

std::string Digest::Hex() const { return absl::BytesToHexString(bytes()); }

}  // namespace faultgrid
