#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/status/statusor.h"
#include "base/digest.h"
#include "faultgrid/v1/catalog.grpc.pb.h"
#include "faultgrid/v1/services.grpc.pb.h"
#include "protocol/endpoint.h"
#include "protocol/status.h"
#include "system/run_folder.h"

namespace faultgrid {

// The services of one coordinator. Any thread may use it.
class Connection {
 public:
  // Does not wait for the coordinator. NotFound if its store or access file does not exist yet.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const Endpoint& endpoint);

  // Uploads those of the blobs that the store lacks.
  absl::Status PutBlobs(const std::map<Digest, std::string>& contents) const;
  // Downloads a blob and checks it.
  absl::StatusOr<std::string> GetBlob(const Digest& hash) const;

  // The coordinator's address or store, for messages.
  std::string place;
  std::unique_ptr<v1::AdminService::Stub> admin;
  std::unique_ptr<v1::BlobService::Stub> blobs;
  std::unique_ptr<v1::CatalogService::Stub> catalogs;
  std::unique_ptr<v1::JobService::Stub> jobs;
  std::unique_ptr<v1::MetaBaseService::Stub> meta_bases;
  std::unique_ptr<v1::WorkerService::Stub> workers;

 private:
  std::optional<RunFolder> run_folder_;
};

// Makes a call of one request and one response.
template <typename Stub, typename Request, typename Response>
absl::Status Unary(Stub& stub,
                   grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                   const std::type_identity_t<Request>& request, Response& response) {
  grpc::ClientContext context;
  return FromGrpc((stub.*method)(&context, request, &response));
}

// Joins the chunks of a stream.
template <typename Response>
absl::StatusOr<std::string> ReadChunks(grpc::ClientReader<Response>& reader) {
  std::string bytes;
  for (Response response; reader.Read(&response);) bytes += response.chunk();
  if (const grpc::Status status = reader.Finish(); !status.ok()) return FromGrpc(status);
  return bytes;
}

}  // namespace faultgrid
