#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// The enumerator whose position in `names` has `name`, in any letter case. `noun` is for the error.
template <typename Enum>
absl::StatusOr<Enum> ParseName(absl::string_view name, std::span<const absl::string_view> names,
                               absl::string_view noun) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (absl::EqualsIgnoreCase(names[i], name)) return static_cast<Enum>(i);
  }
  return absl::InvalidArgumentError(absl::StrCat("there is no ", noun, " '", name.substr(0, 60),
                                                 "'; choose from ", absl::StrJoin(names, ", ")));
}

}  // namespace faultgrid
