#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// The wrapping of every file that faultgrid saves to read again. One line of text,
//
//   faultgrid <kind> <format version> <payload bytes> <payload SHA-256>
//
// is followed by the payload.

namespace faultgrid {

struct SavedKind {
  // One word, such as "model" or "meta-base".
  absl::string_view name;
  // Must rise whenever the payload's layout or meaning changes.
  uint32_t version;
  // How to get a good file, as in "train it again with 'faultgrid predict TABLE --save FILE'".
  absl::string_view remedy;
};

std::string Seal(const SavedKind& kind, absl::string_view payload);

// Whether `bytes` begin like a saved file of any kind.
bool IsSealed(absl::string_view bytes);

// The payload, as a part of `bytes`. A file of another kind or version, or one that is cut short or
// damaged, is InvalidArgument: "<file_name>: <problem>; <remedy>".
absl::StatusOr<absl::string_view> Unseal(const SavedKind& kind, absl::string_view bytes,
                                         absl::string_view file_name);

// For a payload that is not what its kind promises.
absl::Status DamagedFileError(const SavedKind& kind, absl::string_view file_name);

}  // namespace faultgrid
