#include "coordinator/services/services.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "base/status_macros.h"
#include "coordinator/services/chunks.h"
#include "faultgrid/v1/services.grpc.pb.h"
#include "protocol/limits.h"
#include "protocol/status.h"
#include "system/log.h"

namespace faultgrid {
namespace {

using ::grpc::ServerContext;

template <typename Response>
grpc::Status SendJob(absl::StatusOr<v1::Job> job, Response& response) {
  if (!job.ok()) return ToGrpc(job.status());
  *response.mutable_job() = *std::move(job);
  return grpc::Status::OK;
}

class BlobService final : public v1::BlobService::Service {
 public:
  BlobService(Store& store, Coordinator& coordinator) : store_(store), coordinator_(coordinator) {}

  grpc::Status FindMissingBlobs(ServerContext* /*context*/,
                                const v1::FindMissingBlobsRequest* request,
                                v1::FindMissingBlobsResponse* response) override {
    coordinator_.Touch();
    for (const std::string& bytes : request->hashes()) {
      const absl::StatusOr<Digest> hash = Digest::FromBytes(bytes);
      if (!hash.ok()) return ToGrpc(hash.status());
      if (!store_.HasBlob(*hash)) response->add_hashes(bytes);
    }
    return grpc::Status::OK;
  }

  grpc::Status PutBlobs(ServerContext* /*context*/, grpc::ServerReader<v1::PutBlobsRequest>* reader,
                        v1::PutBlobsResponse* /*response*/) override {
    return ToGrpc(Receive(*reader));
  }

  grpc::Status GetBlob(ServerContext* /*context*/, const v1::GetBlobRequest* request,
                       grpc::ServerWriter<v1::GetBlobResponse>* writer) override {
    coordinator_.Touch();
    const absl::StatusOr<Digest> hash = Digest::FromBytes(request->hash());
    return hash.ok() ? SendChunks(store_.GetBlob(*hash), *writer) : ToGrpc(hash.status());
  }

 private:
  absl::Status Receive(grpc::ServerReader<v1::PutBlobsRequest>& reader) {
    std::string content;
    for (v1::PutBlobsRequest request; reader.Read(&request);) {
      coordinator_.Touch();
      content += request.chunk();
      if (content.size() > kMaxBlobBytes) {
        return absl::InvalidArgumentError("an upload may have at most 1 GiB");
      }
      if (request.hash().empty()) continue;
      const Digest hash = Digest::Of(content);
      if (hash.bytes() != request.hash()) {
        return absl::DataLossError("an upload does not match its hash");
      }
      Changes changes;
      changes.PutBlob(hash, std::exchange(content, {}));
      RETURN_IF_ERROR(store_.Stage(changes));
    }
    if (!content.empty()) return absl::InvalidArgumentError("an upload ended without its hash");
    return store_.Commit({});
  }

  Store& store_;
  Coordinator& coordinator_;
};

class JobService final : public v1::JobService::Service {
 public:
  explicit JobService(Coordinator& coordinator) : coordinator_(coordinator) {}

  grpc::Status SubmitJob(ServerContext* /*context*/, const v1::SubmitJobRequest* request,
                         v1::SubmitJobResponse* response) override {
    return SendJob(coordinator_.SubmitJob(request->request_id(), request->spec()), *response);
  }

  grpc::Status GetJob(ServerContext* /*context*/, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    const absl::Duration wait = std::min(absl::Milliseconds(request->wait_millis()), kMaxWait);
    return SendJob(coordinator_.GetJob(request->id(), wait), *response);
  }

  grpc::Status ListJobs(ServerContext* /*context*/, const v1::ListJobsRequest* request,
                        v1::ListJobsResponse* response) override {
    const auto jobs = coordinator_.ListJobs(
        request->has_before_id() ? request->before_id() : std::numeric_limits<JobId>::max());
    if (jobs.ok()) response->mutable_jobs()->Add(jobs->begin(), jobs->end());
    return ToGrpc(jobs.status());
  }

  grpc::Status GetAnswer(ServerContext* /*context*/, const v1::GetAnswerRequest* request,
                         grpc::ServerWriter<v1::GetAnswerResponse>* writer) override {
    return SendChunks(coordinator_.GetAnswer(request->id()), *writer);
  }

  grpc::Status CancelJob(ServerContext* /*context*/, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return SendJob(coordinator_.CancelJob(request->id()), *response);
  }

  grpc::Status DeleteJob(ServerContext* /*context*/, const v1::DeleteJobRequest* request,
                         v1::DeleteJobResponse* /*response*/) override {
    return ToGrpc(coordinator_.DeleteJob(request->id()));
  }

 private:
  Coordinator& coordinator_;
};

class WorkerService final : public v1::WorkerService::Service {
 public:
  explicit WorkerService(Coordinator& coordinator) : coordinator_(coordinator) {}

  grpc::Status Work(ServerContext* /*context*/,
                    grpc::ServerReaderWriter<v1::WorkResponse, v1::WorkRequest>* stream) override {
    v1::WorkRequest request;
    if (!stream->Read(&request) || !request.has_hello()) {
      return ToGrpc(absl::InvalidArgumentError("a session must begin with a hello"));
    }
    const std::string name = request.hello().name();
    const Coordinator::WorkerId worker = coordinator_.Join(request.hello());
    absl::StatusOr<v1::WorkResponse> response;
    bool leaving = false;
    do {
      leaving = request.leaving();
      response = coordinator_.Exchange(worker, request);
    } while (response.ok() && stream->Write(*response) && !leaving && stream->Read(&request));

    const bool died = response.ok() && !leaving && !coordinator_.WaitForStop(absl::ZeroDuration());
    if (died) Log("lost the worker " + name);
    coordinator_.Leave(worker, died);
    return ToGrpc(response.status());
  }

 private:
  Coordinator& coordinator_;
};

class AdminService final : public v1::AdminService::Service {
 public:
  AdminService(Coordinator& coordinator, v1::GetStatusResponse identity)
      : coordinator_(coordinator), identity_(std::move(identity)) {}

  grpc::Status GetStatus(ServerContext* /*context*/, const v1::GetStatusRequest* /*request*/,
                         v1::GetStatusResponse* response) override {
    if (coordinator_.WaitForStop(absl::ZeroDuration())) {
      return ToGrpc(absl::UnavailableError("the coordinator is being stopped"));
    }
    coordinator_.Touch();
    *response = identity_;
    coordinator_.Describe(*response);
    return grpc::Status::OK;
  }

  grpc::Status Stop(ServerContext* /*context*/, const v1::StopRequest* request,
                    v1::StopResponse* /*response*/) override {
    return ToGrpc(coordinator_.Stop(request->only_if_idle()));
  }

 private:
  Coordinator& coordinator_;
  const v1::GetStatusResponse identity_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeBlobService(Store& store, Coordinator& coordinator) {
  return std::make_unique<BlobService>(store, coordinator);
}

std::unique_ptr<grpc::Service> MakeJobService(Coordinator& coordinator) {
  return std::make_unique<JobService>(coordinator);
}

std::unique_ptr<grpc::Service> MakeWorkerService(Coordinator& coordinator) {
  return std::make_unique<WorkerService>(coordinator);
}

std::unique_ptr<grpc::Service> MakeAdminService(Coordinator& coordinator,
                                                v1::GetStatusResponse identity) {
  return std::make_unique<AdminService>(coordinator, std::move(identity));
}

}  // namespace faultgrid
