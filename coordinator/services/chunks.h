#pragma once

#include <grpcpp/support/sync_stream.h>

#include <string>

#include "absl/status/statusor.h"
#include "protocol/limits.h"
#include "protocol/status.h"

namespace faultgrid {

template <typename Response>
grpc::Status SendChunks(const absl::StatusOr<std::string>& bytes,
                        grpc::ServerWriter<Response>& writer) {
  if (!bytes.ok()) return ToGrpc(bytes.status());
  Response response;
  for (size_t sent = 0; sent < bytes->size(); sent += kChunkBytes) {
    response.set_chunk(bytes->substr(sent, kChunkBytes));
    if (!writer.Write(response)) return grpc::Status::CANCELLED;
  }
  return grpc::Status::OK;
}

}  // namespace faultgrid
