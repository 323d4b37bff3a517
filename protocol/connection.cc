#include "protocol/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "protocol/access_file.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

grpc::ChannelArguments ChannelSettings() {
  grpc::ChannelArguments settings;
  settings.SetMaxReceiveMessageSize(kMaxMessageBytes);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMillis);
  settings.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMillis);
  settings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Clusters often set http_proxy, which would reroute the channel.
  settings.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Callers reconnect with a new channel, which must not inherit the old one's back-off.
  settings.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  settings.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  return settings;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const Endpoint& endpoint) {
  auto connection = std::make_unique<Connection>();
  grpc::ChannelArguments settings = ChannelSettings();
  std::shared_ptr<grpc::Channel> channel;
  if (endpoint.access_file) {
    ASSIGN_OR_RETURN(const Access access, ReadAccessFile(*endpoint.access_file));
    settings.SetSslTargetNameOverride(kCertificateName);
    const auto credentials = grpc::CompositeChannelCredentials(
        grpc::SslCredentials({.pem_root_certs = access.certificate}),
        grpc::AccessTokenCredentials(access.token));
    channel = grpc::CreateCustomChannel(access.address, credentials, settings);
    connection->place = access.address;
  } else {
    ASSIGN_OR_RETURN(connection->run_folder_, RunFolder::Open(endpoint.store));
    channel = grpc::CreateCustomChannel(connection->run_folder_->SocketAddress(),
                                        grpc::InsecureChannelCredentials(), settings);
    connection->place = endpoint.store.string();
  }
  connection->admin = v1::AdminService::NewStub(channel);
  connection->blobs = v1::BlobService::NewStub(channel);
  connection->catalogs = v1::CatalogService::NewStub(channel);
  connection->jobs = v1::JobService::NewStub(channel);
  connection->meta_bases = v1::MetaBaseService::NewStub(channel);
  connection->workers = v1::WorkerService::NewStub(channel);
  return connection;
}

absl::Status Connection::PutBlobs(const std::map<Digest, std::string>& contents) const {
  v1::FindMissingBlobsRequest question;
  for (const auto& [hash, content] : contents) question.add_hashes(hash.bytes());
  v1::FindMissingBlobsResponse missing;
  RETURN_IF_ERROR(Unary(*blobs, &v1::BlobService::Stub::FindMissingBlobs, question, missing));
  if (missing.hashes().empty()) return absl::OkStatus();

  grpc::ClientContext context;
  v1::PutBlobsResponse response;
  const auto writer = blobs->PutBlobs(&context, &response);
  for (const std::string& bytes : missing.hashes()) {
    ASSIGN_OR_RETURN(const Digest hash, Digest::FromBytes(bytes));
    const auto blob = contents.find(hash);
    if (blob == contents.end())
      return absl::InternalError("the coordinator asks for an unknown blob");
    for (size_t sent = 0; sent <= blob->second.size(); sent += kChunkBytes) {
      v1::PutBlobsRequest request;
      request.set_chunk(blob->second.substr(sent, kChunkBytes));
      if (request.chunk().size() < kChunkBytes) request.set_hash(bytes);
      if (!writer->Write(request)) return FromGrpc(writer->Finish());
    }
  }
  writer->WritesDone();
  return FromGrpc(writer->Finish());
}

absl::StatusOr<std::string> Connection::GetBlob(const Digest& hash) const {
  grpc::ClientContext context;
  v1::GetBlobRequest request;
  request.set_hash(hash.bytes());
  ASSIGN_OR_RETURN(std::string bytes, ReadChunks(*blobs->GetBlob(&context, request)));
  if (Digest::Of(bytes) != hash) {
    return absl::DataLossError(absl::StrCat("blob ", hash.Hex(), " is damaged"));
  }
  return bytes;
}

}  // namespace faultgrid
