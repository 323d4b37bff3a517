#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "coordinator/catalogs/live_catalog.h"
#include "coordinator/services/chunks.h"
#include "coordinator/services/services.h"
#include "faultgrid/v1/catalog.grpc.pb.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

using ::grpc::ServerContext;

constexpr size_t kLongestName = 64;

class CatalogService final : public v1::CatalogService::Service {
 public:
  CatalogService(Store& store, Coordinator& coordinator)
      : store_(store), coordinator_(coordinator) {}

  grpc::Status UpdateCatalog(ServerContext* /*context*/, const v1::UpdateCatalogRequest* request,
                             v1::UpdateCatalogResponse* response) override {
    return Forward(request->header().catalog(), &LiveCatalog::Update, *request, *response);
  }

  grpc::Status ImportCatalog(ServerContext* /*context*/,
                             grpc::ServerReader<v1::ImportCatalogRequest>* reader,
                             v1::ImportCatalogResponse* response) override {
    absl::StatusOr<v1::UpdateCatalogRequest> request = Receive(*reader);
    if (!request.ok()) return ToGrpc(request.status());
    const std::string name = request->header().catalog();
    return Forward(name, &LiveCatalog::Update, *std::move(request), *response->mutable_update());
  }

  grpc::Status ExportCatalog(ServerContext* /*context*/, const v1::ExportCatalogRequest* request,
                             grpc::ServerWriter<v1::ExportCatalogResponse>* writer) override {
    const absl::StatusOr<LiveCatalog*> catalog = Find(request->catalog());
    return catalog.ok() ? SendChunks((*catalog)->Export(), *writer) : ToGrpc(catalog.status());
  }

  grpc::Status ListCatalogs(ServerContext* /*context*/, const v1::ListCatalogsRequest* request,
                            v1::ListCatalogsResponse* response) override {
    return ToGrpc(List(request->catalog(), *response));
  }

  grpc::Status DeleteCatalog(ServerContext* /*context*/, const v1::DeleteCatalogRequest* request,
                             v1::DeleteCatalogResponse* /*response*/) override {
    const absl::StatusOr<LiveCatalog*> catalog = Find(request->catalog());
    const absl::Status status = catalog.ok() ? (*catalog)->Delete() : catalog.status();
    return absl::IsNotFound(status) ? grpc::Status::OK : ToGrpc(status);
  }

  grpc::Status SuggestTests(ServerContext* /*context*/, const v1::SuggestTestsRequest* request,
                            v1::SuggestTestsResponse* response) override {
    return Forward(request->catalog(), &LiveCatalog::SuggestTests, *request, *response);
  }

  grpc::Status GiveFeedback(ServerContext* /*context*/, const v1::GiveFeedbackRequest* request,
                            v1::GiveFeedbackResponse* response) override {
    return Forward(request->header().catalog(), &LiveCatalog::GiveFeedback, *request, *response);
  }

  grpc::Status UndoEvent(ServerContext* /*context*/, const v1::UndoEventRequest* request,
                         v1::UndoEventResponse* response) override {
    return Forward(request->header().catalog(), &LiveCatalog::Undo, *request, *response);
  }

 private:
  // The catalog need not exist.
  absl::StatusOr<LiveCatalog*> Find(const std::string& name) {
    const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
    if (name.empty() || name.size() > kLongestName || !std::ranges::all_of(name, is_plain)) {
      return absl::InvalidArgumentError(absl::StrCat(
          Quoted(name),
          " cannot name a catalog; use up to 64 letters, digits, dashes and underscores"));
    }
    const absl::MutexLock lock(&mutex_);
    return &catalogs_.try_emplace(name, name, store_, coordinator_, encoders_).first->second;
  }

  template <typename Method, typename Request, typename Response>
  grpc::Status Forward(const std::string& name, Method method, Request&& request,
                       Response& response) {
    const absl::StatusOr<LiveCatalog*> catalog = Find(name);
    if (!catalog.ok()) return ToGrpc(catalog.status());
    absl::StatusOr<Response> result = ((*catalog)->*method)(std::forward<Request>(request));
    if (!result.ok()) return ToGrpc(result.status());
    response = *std::move(result);
    return grpc::Status::OK;
  }

  absl::StatusOr<v1::UpdateCatalogRequest> Receive(
      grpc::ServerReader<v1::ImportCatalogRequest>& reader) {
    std::string bytes;
    for (v1::ImportCatalogRequest part; reader.Read(&part);) {
      coordinator_.Touch();
      bytes += part.chunk();
      if (bytes.size() > kMaxBlobBytes) {
        return absl::InvalidArgumentError("an import may have at most 1 GiB; split it");
      }
      if (part.hash().empty()) continue;
      if (Digest::Of(bytes).bytes() != part.hash()) break;
      return ParseMessage<v1::UpdateCatalogRequest>(bytes);
    }
    return absl::DataLossError("the import did not arrive whole");
  }

  absl::Status List(const std::string& only, v1::ListCatalogsResponse& response) {
    if (!only.empty()) RETURN_IF_ERROR(Find(only).status());
    response.set_no_runtime(std::string(FindRuntime().message()));
    ASSIGN_OR_RETURN(const std::vector<v1::CatalogRecord> records, store_.ListCatalogs());
    for (const v1::CatalogRecord& record : records) {
      if (!only.empty() && record.name() != only) continue;
      ASSIGN_OR_RETURN(LiveCatalog * catalog, Find(record.name()));
      absl::StatusOr<v1::CatalogSummary> summary = catalog->Summarize();
      if (absl::IsNotFound(summary.status())) continue;  // It has just been deleted.
      ASSIGN_OR_RETURN(*response.add_catalogs(), std::move(summary));
    }
    return absl::OkStatus();
  }

  Store& store_;
  Coordinator& coordinator_;
  EncoderCache encoders_;

  absl::Mutex mutex_;
  // Entries are never removed, so a pointer to one stays good.
  std::map<std::string, LiveCatalog> catalogs_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCatalogService(Store& store, Coordinator& coordinator) {
  return std::make_unique<CatalogService>(store, coordinator);
}

}  // namespace faultgrid
