#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// DataLoss if `bytes` are not a serialized `Message`.
template <typename Message>
absl::StatusOr<Message> ParseMessage(absl::string_view bytes) {
  Message message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return absl::DataLossError(absl::StrCat("a ", message.GetTypeName(), " is damaged"));
  }
  return message;
}

}  // namespace faultgrid
