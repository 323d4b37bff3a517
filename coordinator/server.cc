#include "coordinator/server.h"

#include <google/protobuf/util/time_util.h>
#include <grpcpp/security/auth_metadata_processor.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "coordinator/services/services.h"
#include "protocol/limits.h"
#include "system/process.h"

namespace faultgrid {
namespace {

// gRPC asks this before every call that arrives over TCP, so no service can forget to.
class TokenCheck final : public grpc::AuthMetadataProcessor {
 public:
  explicit TokenCheck(const std::string& token) : expected_(Digest::Of("Bearer " + token)) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata, grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/, OutputMetadata* /*response*/) override {
    // Hashes are compared, so the time that it takes says nothing of the token.
    const auto header = metadata.find("authorization");
    if (header != metadata.end() &&
        Digest::Of({header->second.data(), header->second.size()}) == expected_) {
      return grpc::Status::OK;
    }
    return {grpc::StatusCode::UNAUTHENTICATED,
            "the coordinator refused the token; get its current access file"};
  }

 private:
  const Digest expected_;
};

std::shared_ptr<grpc::ServerCredentials> TlsWithToken(const Credentials& credentials) {
  grpc::SslServerCredentialsOptions options;
  options.pem_key_cert_pairs.push_back({credentials.private_key, credentials.certificate});
  std::shared_ptr<grpc::ServerCredentials> tls = grpc::SslServerCredentials(options);
  tls->SetAuthMetadataProcessor(std::make_shared<TokenCheck>(credentials.token));
  return tls;
}

v1::GetStatusResponse Identity(const ServerOptions& options) {
  v1::GetStatusResponse identity;
  identity.set_version(kVersion);
  identity.set_build(BuildId());
  identity.set_process(ProcessName());
  *identity.mutable_started() = google::protobuf::util::TimeUtil::GetCurrentTime();
  identity.set_on_demand(options.on_demand);
  identity.set_local_workers(options.local_workers);
  return identity;
}

}  // namespace

Server::Server() = default;

absl::StatusOr<std::unique_ptr<Server>> Server::Start(const ServerOptions& options) {
  std::unique_ptr<Server> server(new Server);
  ASSIGN_OR_RETURN(server->store_, Store::Open(options.store));
  ASSIGN_OR_RETURN(server->coordinator_, Coordinator::Start(*server->store_));
  Coordinator& coordinator = *server->coordinator_;
  server->services_.push_back(MakeAdminService(coordinator, Identity(options)));
  server->services_.push_back(MakeBlobService(*server->store_, coordinator));
  server->services_.push_back(MakeCatalogService(*server->store_, coordinator));
  server->services_.push_back(MakeJobService(coordinator));
  server->services_.push_back(MakeMetaBaseService(*server->store_));
  server->services_.push_back(MakeWorkerService(coordinator));

  grpc::ServerBuilder builder;
  for (const auto& service : server->services_) builder.RegisterService(service.get());
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // Otherwise a second coordinator could bind the same port, silently.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Keepalive is what ends the leases of a frozen or cut-off worker.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMillis);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMillis);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kKeepaliveMillis / 2);
  builder.AddListeningPort(options.socket_address, grpc::InsecureServerCredentials());
  if (options.tcp) {
    builder.AddListeningPort(options.tcp->address, TlsWithToken(options.tcp->credentials),
                             &server->tcp_port_);
  }
  server->server_ = builder.BuildAndStart();
  if (server->server_ != nullptr) return server;
  if (options.tcp) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", options.tcp->address,
                     "; give --listen an address of this machine with a free port"));
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot make a socket in ", options.store.string(), "; put the --store on a local disk"));
}

Server::~Server() {
  if (server_ == nullptr) return;
  // Shutdown waits for running handlers, so the waiting ones are woken first.
  coordinator_->Stop(/*only_if_idle=*/false).IgnoreError();
  server_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(50));
}

}  // namespace faultgrid
