#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/coordinator.h"
#include "coordinator/services/credentials.h"
#include "storage/store.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace faultgrid {

struct ServerOptions {
  struct Tcp {
    // "host:port". Port 0 takes a free one.
    std::string address;
    Credentials credentials;
  };

  // The caller must hold its lock.
  std::filesystem::path store;
  // Of a Unix socket that only the store's owner can reach. Its calls need no token.
  std::string socket_address;
  std::optional<Tcp> tcp;
  // Reported in the status.
  bool on_demand = false;
  int local_workers = 0;
};

// A store and its coordinator, served over gRPC until this object is destroyed.
class Server {
 public:
  // Unavailable if the TCP address cannot be had.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const ServerOptions& options);
  ~Server();

  Coordinator& coordinator() { return *coordinator_; }
  int tcp_port() const { return tcp_port_; }

 private:
  Server();

  std::unique_ptr<Store> store_;
  std::unique_ptr<Coordinator> coordinator_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  int tcp_port_ = 0;
};

}  // namespace faultgrid
