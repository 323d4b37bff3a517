#pragma once

#include <google/protobuf/util/json_util.h>

#include <string>

#include "absl/status/statusor.h"

namespace faultgrid {

// A message as JSON, with the field names of its .proto file, which documents them.
inline absl::StatusOr<std::string> JsonOf(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.add_whitespace = true;
  options.always_print_primitive_fields = true;
  options.preserve_proto_field_names = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) return absl::InternalError(status.ToString());
  return json;
}

}  // namespace faultgrid
