#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace faultgrid {

// Hands out "loc", then "loc#2", "loc#3" and so on.
class UniqueNames {
 public:
  std::string Claim(const std::string& name) {
    const int claims = ++claims_[name];
    return claims == 1 ? name : Claim(absl::StrCat(name, "#", claims));
  }

 private:
  absl::flat_hash_map<std::string, int> claims_;
};

}  // namespace faultgrid
