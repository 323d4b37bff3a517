#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace faultgrid {

// A module's name is a path (`src/net/HttpClient.cc`) or a qualified name (`org.net.HttpClient`).
bool IsPath(absl::string_view name);

struct NameParts {
  // All up to and including the last separator; may be empty.
  absl::string_view package;
  absl::string_view simple;
};

NameParts SplitName(absl::string_view name);

// `names` as the `known` ones would spell them: with their kind of slash, and with their beginning
// where most of the shared modules show another, such as `./` or a build folder.
std::vector<std::string> Respell(std::span<const std::string> names,
                                 std::span<const std::string> known);

// Whether the names differ in more than their digits, as row numbers do not.
bool AreTelling(std::span<const std::string> names);

// What modules may have in common: each package or folder that holds this one, with its separator,
// and each word of the simple name in lower case.
std::vector<std::string> TraitsOfName(absl::string_view name);

}  // namespace faultgrid
