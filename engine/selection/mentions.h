#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// Finds test keys in a text, as whole words and in any letter case.
class MentionFinder {
 public:
  // Ignores a key that ordinary text could spell by chance, such as "404", "S3" or "Login".
  void Add(const std::string& key);

  bool empty() const { return keys_.empty(); }

  // The keys as they were added, each once, in the order of the text.
  std::vector<std::string> Find(absl::string_view text) const;

 private:
  // By their lower case.
  absl::flat_hash_map<std::string, std::string> keys_;
};

}  // namespace faultgrid
