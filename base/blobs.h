#pragma once

#include <map>
#include <string>
#include <utility>

#include "base/digest.h"

namespace faultgrid {

// Adds `content` to `blobs` under its hash, and returns the hash's bytes.
inline std::string AddBlob(std::string content, std::map<Digest, std::string>& blobs) {
  const Digest hash = Digest::Of(content);
  blobs[hash] = std::move(content);
  return hash.bytes();
}

}  // namespace faultgrid
