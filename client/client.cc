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

template <typename Stub, typename Request, typename Response>
absl::Status Unary(Stub& stub,
                   grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                   const Request& request, Response& response) {
  grpc::ClientContext context;
  return FromGrpc((stub.*method)(&context, request, &response));
}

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

absl::Status UploadMissing(const Connection& connection, const Blobs& blobs) {
  v1::FindMissingBlobsRequest question;
  for (const auto& [hash, content] : blobs) question.add_hashes(hash.bytes());
  v1::FindMissingBlobsResponse missing;
  RETURN_IF_ERROR(
      Unary(*connection.blobs, &v1::BlobService::Stub::FindMissingBlobs, question, missing));
  if (missing.hashes().empty()) return absl::OkStatus();

  grpc::ClientContext context;
  v1::PutBlobsResponse response;
  const auto writer = connection.blobs->PutBlobs(&context, &response);
  for (const std::string& bytes : missing.hashes()) {
    ASSIGN_OR_RETURN(const Digest hash, Digest::FromBytes(bytes));
    const auto blob = blobs.find(hash);
    if (blob == blobs.end()) return absl::InternalError("the coordinator asks for an unknown blob");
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

}  // namespace

Client::Client(ClientOptions options) : options_(std::move(options)) {}
Client::~Client() = default;

absl::StatusOr<v1::Job> Client::Submit(const v1::JobSpec& spec, const Blobs& blobs) {
  v1::SubmitJobRequest request;
  ASSIGN_OR_RETURN(*request.mutable_request_id(), MakeSecret());
  *request.mutable_spec() = spec;
  v1::SubmitJobResponse response;
  RETURN_IF_ERROR(Call([&](const Connection& to) {
    RETURN_IF_ERROR(UploadMissing(to, blobs));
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
    const absl::Status free = CheckStoreFree(endpoint.store);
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
                   "; wait for it, or run `faultgrid stop`"));
}

}  // namespace faultgrid
