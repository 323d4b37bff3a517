#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "coordinator/services/services.h"
#include "faultgrid/v1/services.grpc.pb.h"
#include "protocol/meta_base.h"
#include "protocol/status.h"

namespace faultgrid {
namespace {

using ::grpc::ServerContext;

class MetaBaseService final : public v1::MetaBaseService::Service {
 public:
  explicit MetaBaseService(Store& store) : store_(store) {}

  grpc::Status ListMetaBases(ServerContext* /*context*/,
                             const v1::ListMetaBasesRequest* /*request*/,
                             v1::ListMetaBasesResponse* response) override {
    return ToGrpc(List(*response));
  }

  grpc::Status GetMetaBase(ServerContext* /*context*/, const v1::GetMetaBaseRequest* request,
                           v1::GetMetaBaseResponse* response) override {
    absl::StatusOr<v1::MetaBase> base = Get(request->name());
    if (base.ok()) *response->mutable_meta_base() = std::move(*base);
    return ToGrpc(base.status());
  }

  grpc::Status SaveMetaBase(ServerContext* /*context*/, const v1::SaveMetaBaseRequest* request,
                            v1::SaveMetaBaseResponse* /*response*/) override {
    return ToGrpc(Save(request->name(), request->meta_base()));
  }

  grpc::Status DeleteMetaBase(ServerContext* /*context*/, const v1::DeleteMetaBaseRequest* request,
                              v1::DeleteMetaBaseResponse* /*response*/) override {
    return ToGrpc(Delete(request->name()));
  }

 private:
  absl::StatusOr<v1::MetaBase> Get(const std::string& name) const {
    if (name == kBuiltInName) return BuiltInMetaBase();
    RETURN_IF_ERROR(CheckMetaBaseName(name));
    absl::StatusOr<v1::MetaBase> base = store_.GetMetaBase(name);
    if (!absl::IsNotFound(base.status())) return base;
    return absl::NotFoundError(
        absl::StrCat("there is no meta-base '", name, "'; `faultgrid metabase list` names them"));
  }

  absl::Status List(v1::ListMetaBasesResponse& response) const {
    ASSIGN_OR_RETURN(std::vector<std::string> names, store_.MetaBaseNames());
    names.insert(names.begin(), kBuiltInName);
    for (const std::string& name : names) {
      ASSIGN_OR_RETURN(const v1::MetaBase base, Get(name));
      v1::MetaBaseSummary& summary = *response.add_meta_bases();
      summary.set_name(name);
      summary.set_tables(base.rows_size());
      summary.set_complete_tables(CompleteRows(base).size());
      for (const v1::LearnerInfo& learner : base.learners()) summary.add_learners(learner.name());
    }
    return absl::OkStatus();
  }

  absl::Status Save(const std::string& name, const v1::MetaBase& base) {
    RETURN_IF_ERROR(CheckMetaBaseName(name));
    RETURN_IF_ERROR(CheckMetaBase(base, name));
    Changes changes;
    changes.PutMetaBase(name, base);
    return store_.Commit(changes);
  }

  absl::Status Delete(const std::string& name) {
    RETURN_IF_ERROR(CheckMetaBaseName(name));
    Changes changes;
    changes.DeleteMetaBase(name);
    return store_.Commit(changes);
  }

  Store& store_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeMetaBaseService(Store& store) {
  return std::make_unique<MetaBaseService>(store);
}

}  // namespace faultgrid
