#include "client/client.h"

#include <chrono>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "client/local_coordinator.h"
#include "protocol/connection.h"
#include "protocol/limits.h"
#include "system/interrupt.h"
#include "system/process.h"
#include "system/secret.h"

namespace faultgrid {
namespace {

// How long a remote coordinator may be out of reach at first, and how long any may be later.
constexpr absl::Duration kFirstPatience = absl::Seconds(3);
constexpr absl::Duration kPatience = absl::Seconds(60);

absl::Status AskStatus(const Connection& connection, v1::GetStatusResponse& status) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(10));
  return FromGrpc(connection.admin->GetStatus(&context, {}, &status));
}

absl::Status AskToStop(const Connection& connection, bool only_if_idle) {
  v1::StopRequest request;
  request.set_only_if_idle(only_if_idle);
  v1::StopResponse response;
  const absl::Status status =
      Unary(*connection.admin, &v1::AdminService::Stub::Stop, request, response);
  return IsConnectionLoss(status) ? absl::OkStatus() : status;  // It may exit before it replies.
}

}  // namespace

Client::Client(ClientOptions options) : options_(std::move(options)) {}
Client::~Client() = default;

absl::StatusOr<v1::Job> Client::Submit(const v1::JobSpec& spec, const Blobs& blobs) {
  v1::SubmitJobRequest request;
  ASSIGN_OR_RETURN(*request.mutable_request_id(), MakeSecret());
  *request.mutable_spec() = spec;
  v1::SubmitJobResponse response;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    RETURN_IF_ERROR(to.PutBlobs(blobs));
    return Unary(*to.jobs, &v1::JobService::Stub::SubmitJob, request, response);
  }));
  return response.job();
}

absl::StatusOr<v1::Job> Client::GetJob(uint64_t id, absl::Duration wait) {
  v1::GetJobRequest request;
  request.set_id(id);
  request.set_wait_millis(absl::ToInt64Milliseconds(wait));
  v1::GetJobResponse response;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    return Unary(*to.jobs, &v1::JobService::Stub::GetJob, request, response);
  }));
  return response.job();
}

absl::StatusOr<std::vector<v1::Job>> Client::ListJobs(size_t limit) {
  std::vector<v1::Job> jobs;
  for (v1::ListJobsRequest request; jobs.size() < limit; request.set_before_id(jobs.back().id())) {
    v1::ListJobsResponse page;
    RETURN_IF_ERROR(Call([&](const Connection& to) {
      return Unary(*to.jobs, &v1::JobService::Stub::ListJobs, request, page);
    }));
    if (page.jobs().empty()) return jobs;
    jobs.insert(jobs.end(), page.jobs().begin(), page.jobs().end());
  }
  jobs.resize(limit);
  return jobs;
}

absl::StatusOr<v1::JobAnswer> Client::GetAnswer(uint64_t id) {
  v1::GetAnswerRequest request;
  request.set_id(id);
  absl::StatusOr<std::string> bytes;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    grpc::ClientContext context;
    bytes = ReadChunks(*to.jobs->GetAnswer(&context, request));
    return bytes.status();
  }));
  return ParseMessage<v1::JobAnswer>(*bytes);
}

absl::StatusOr<v1::Job> Client::CancelJob(uint64_t id) {
  v1::CancelJobRequest request;
  request.set_id(id);
  v1::CancelJobResponse response;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    return Unary(*to.jobs, &v1::JobService::Stub::CancelJob, request, response);
  }));
  return response.job();
}

absl::Status Client::DeleteJob(uint64_t id) {
  v1::DeleteJobRequest request;
  request.set_id(id);
  v1::DeleteJobResponse response;
  return Call([&](const Connection& to) {
    return Unary(*to.jobs, &v1::JobService::Stub::DeleteJob, request, response);
  });
}

absl::StatusOr<std::string> Client::GetBlob(const std::string& hash) {
  ASSIGN_OR_RETURN(const Digest digest, Digest::FromBytes(hash));
  absl::StatusOr<std::string> bytes;
  RETURN_IF_ERROR(
      Call([&](const Connection& to) { return (bytes = to.GetBlob(digest)).status(); }));
  return bytes;
}

absl::StatusOr<v1::ListMetaBasesResponse> Client::ListMetaBases() {
  v1::ListMetaBasesResponse response;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    return Unary(*to.meta_bases, &v1::MetaBaseService::Stub::ListMetaBases, {}, response);
  }));
  return response;
}

absl::StatusOr<v1::MetaBase> Client::GetMetaBase(const std::string& name) {
  v1::GetMetaBaseRequest request;
  request.set_name(name);
  v1::GetMetaBaseResponse response;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    return Unary(*to.meta_bases, &v1::MetaBaseService::Stub::GetMetaBase, request, response);
  }));
  return response.meta_base();
}

absl::Status Client::SaveMetaBase(const std::string& name, const v1::MetaBase& base) {
  v1::SaveMetaBaseRequest request;
  request.set_name(name);
  *request.mutable_meta_base() = base;
  v1::SaveMetaBaseResponse response;
  return Call([&](const Connection& to) {
    return Unary(*to.meta_bases, &v1::MetaBaseService::Stub::SaveMetaBase, request, response);
  });
}

absl::Status Client::DeleteMetaBase(const std::string& name) {
  v1::DeleteMetaBaseRequest request;
  request.set_name(name);
  v1::DeleteMetaBaseResponse response;
  return Call([&](const Connection& to) {
    return Unary(*to.meta_bases, &v1::MetaBaseService::Stub::DeleteMetaBase, request, response);
  });
}

absl::StatusOr<v1::GetStatusResponse> Client::GetStatus() {
  v1::GetStatusResponse status;
  RETURN_IF_ERROR(Call([&](const Connection& to) { return AskStatus(to, status); }));
  return status;
}

absl::Status Client::Stop(bool only_if_idle) {
  RETURN_IF_ERROR(Call([&](const Connection& to) { return AskToStop(to, only_if_idle); }));
  connection_.reset();
  return options_.endpoint.access_file ? absl::OkStatus() : AwaitStoreFree(options_.endpoint.store);
}

absl::Status Client::Call(absl::FunctionRef<absl::Status(const Connection&)> call) {
  const bool remote = options_.endpoint.access_file.has_value();
  std::optional<absl::Time> lost_at;
  for (absl::Duration pause = absl::Milliseconds(2);;
       pause = std::min(2 * pause, absl::Seconds(1))) {
    absl::Status status = connection_ ? absl::OkStatus() : Connect();
    if (status.ok()) status = call(*connection_);
    // Starting a store's coordinator again would undo the user's `stop`.
    if (!IsConnectionLoss(status) && !(remote && absl::IsAborted(status))) return status;

    connection_.reset();
    if (!lost_at) lost_at = absl::Now();
    const absl::Duration patience = remote && !has_connected_ ? kFirstPatience : kPatience;
    if (absl::Now() - *lost_at > patience || !SleepUnlessInterrupted(pause)) {
      return absl::UnavailableError(absl::StrCat(
          "cannot reach the coordinator of ",
          options_.endpoint.access_file.value_or(options_.endpoint.store).string(),
          remote ? "; check that `faultgrid serve` runs and that this is its access file" : "",
          " (", status.message(), ")"));
    }
  }
}

absl::Status Client::Connect() {
  const Endpoint& endpoint = options_.endpoint;
  if (!endpoint.access_file) {
    absl::Status free = CheckStoreFree(endpoint.store);
    if (!free.ok() && !absl::IsAlreadyExists(free)) return free;
    if (free.ok() && options_.local == ClientOptions::Local::kFind) {
      return absl::NotFoundError("no coordinator is running on " + endpoint.store.string());
    }
    if (free.ok()) RETURN_IF_ERROR(StartLocalCoordinator(endpoint.store, options_.workers));
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Connection::Open(endpoint));
  v1::GetStatusResponse status;
  RETURN_IF_ERROR(AskStatus(*connection, status));
  if (options_.local == ClientOptions::Local::kStartOrReplace && status.on_demand()) {
    RETURN_IF_ERROR(ReplaceIfUnfit(*connection, status));
  }
  connection_ = std::move(connection);
  has_connected_ = true;
  return absl::OkStatus();
}

absl::Status Client::ReplaceIfUnfit(const Connection& connection,
                                    const v1::GetStatusResponse& status) {
  const bool other_build = status.build() != BuildId();
  // Only at first, or two commands could keep replacing each other's coordinators.
  const bool other_size = !std::exchange(has_asked_for_size_, true) && options_.workers &&
                          std::cmp_not_equal(*options_.workers, status.local_workers());
  if (!other_build && !other_size) return absl::OkStatus();
  const absl::Status stopped = AskToStop(connection, /*only_if_idle=*/true);
  if (stopped.ok()) return absl::UnavailableError("the coordinator is being replaced");
  if (!other_build) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("the store ", connection.place, " is held by ", status.process(),
                   ", another build of faultgrid ", status.version(), ", and ", stopped.message(),
                   "; wait for it, or run `faultgrid stop` with that --store"));
}

}  // namespace faultgrid
