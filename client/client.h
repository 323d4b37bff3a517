#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/digest.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "faultgrid/v1/services.pb.h"
#include "protocol/endpoint.h"

namespace faultgrid {

class Connection;

struct ClientOptions {
  // What to do about a store's coordinator. With an access file, none of it applies.
  enum class Local {
    // NotFound unless one is running.
    kFind,
    // Start one if none is running.
    kStart,
    // Also replace an on-demand one of another build or size, if it is idle.
    kStartOrReplace,
  };

  Endpoint endpoint;
  Local local = Local::kStart;
  // How many workers a coordinator that it starts should have. By default, one for each CPU.
  std::optional<int> workers;
};

using Blobs = std::map<Digest, std::string>;

// The coordinator's services as plain calls; services.proto has their contracts. It connects at
// the first call, and rides out a restart of the coordinator. For one thread.
class Client {
 public:
  explicit Client(ClientOptions options);
  ~Client();

  // Uploads those of the blobs that the store lacks, and starts the job.
  absl::StatusOr<v1::Job> Submit(const v1::JobSpec& spec, const Blobs& blobs);
  absl::StatusOr<v1::Job> GetJob(uint64_t id, absl::Duration wait = absl::ZeroDuration());
  // The newest first.
  absl::StatusOr<std::vector<v1::Job>> ListJobs(size_t limit);
  absl::StatusOr<v1::JobAnswer> GetAnswer(uint64_t id);
  absl::StatusOr<v1::Job> CancelJob(uint64_t id);
  absl::Status DeleteJob(uint64_t id);
  absl::StatusOr<std::string> GetBlob(const std::string& hash);
  // Downloads a blob that holds a `Message`.
  template <typename Message>
  absl::StatusOr<Message> GetMessage(const std::string& hash) {
    ASSIGN_OR_RETURN(const std::string bytes, GetBlob(hash));
    return ParseMessage<Message>(bytes);
  }
  absl::StatusOr<v1::ListMetaBasesResponse> ListMetaBases();
  absl::StatusOr<v1::MetaBase> GetMetaBase(const std::string& name);
  absl::Status SaveMetaBase(const std::string& name, const v1::MetaBase& base);
  absl::Status DeleteMetaBase(const std::string& name);
  absl::StatusOr<v1::GetStatusResponse> GetStatus();
  // A store's coordinator has exited when this succeeds.
  absl::Status Stop(bool only_if_idle);

  // Makes any call, reconnecting and repeating it while the coordinator is out of reach.
  absl::Status Call(absl::FunctionRef<absl::Status(const Connection&)> call);

 private:
  // Unavailable if trying again may help.
  absl::Status Connect();
  absl::Status ReplaceIfUnfit(const Connection& connection, const v1::GetStatusResponse& status);

  const ClientOptions options_;
  std::unique_ptr<Connection> connection_;
  bool has_connected_ = false;
  bool has_asked_for_size_ = false;
};

}  // namespace faultgrid
