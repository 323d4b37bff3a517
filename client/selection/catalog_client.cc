#include "client/selection/catalog_client.h"

#include <pwd.h>
#include <unistd.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/run_job.h"
#include "formats/text/utf8.h"
#include "protocol/connection.h"
#include "protocol/limits.h"
#include "system/interrupt.h"
#include "system/secret.h"

namespace faultgrid {
namespace {

using Stub = v1::CatalogService::Stub;

template <typename Request, typename Response>
absl::StatusOr<Response> Ask(Client& client,
                             grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                          Response*),
                             const Request& request) {
  Response response;
  RETURN_IF_ERROR(client.Call(
      [&](const Connection& to) { return Unary(*to.catalogs, method, request, response); }));
  return response;
}

absl::Status Import(Stub& stub, const std::string& bytes, v1::ImportCatalogResponse& response) {
  grpc::ClientContext context;
  const auto writer = stub.ImportCatalog(&context, &response);
  for (size_t sent = 0; sent < bytes.size(); sent += kChunkBytes) {
    v1::ImportCatalogRequest part;
    part.set_chunk(bytes.substr(sent, kChunkBytes));
    if (sent + kChunkBytes >= bytes.size()) part.set_hash(Digest::Of(bytes).bytes());
    if (!writer->Write(part)) break;
  }
  writer->WritesDone();
  return FromGrpc(writer->Finish());
}

}  // namespace

void AddCatalogOptions(Options options, CatalogOptions& catalog) {
  options.Text("--catalog", "NAME", catalog.name, "Which of the store's catalogs (default)");
  AddEndpoint(options, catalog.job.endpoint);
}

void AddAuthor(Options options, CatalogOptions& catalog) {
  const passwd* user = getpwuid(getuid());
  catalog.author = user != nullptr ? user->pw_name : absl::StrCat("user ", getuid());
  options.Text("--author", "NAME", catalog.author, "Who you are (your login)");
}

CatalogClient::CatalogClient(const CatalogOptions& options)
    : name_(ValidUtf8(options.name)),
      author_(ValidUtf8(options.author)),
      client_(ClientFor(options.job)) {}

absl::StatusOr<v1::UpdateCatalogResponse> CatalogClient::Update(v1::UpdateCatalogRequest request,
                                                                const Blobs& blobs) {
  RETURN_IF_ERROR(Sign(*request.mutable_header()));
  if (request.ByteSizeLong() > kMaxBlobBytes) {
    return absl::InvalidArgumentError("an import may have at most 1 GiB; split it");
  }
  const std::string bytes = std::exchange(request, {}).SerializeAsString();
  v1::ImportCatalogResponse response;
  RETURN_IF_ERROR(client_.Call([&](const Connection& to) {
    RETURN_IF_ERROR(to.PutBlobs(blobs));
    return Import(*to.catalogs, bytes, response);
  }));
  return response.update();
}

absl::StatusOr<v1::SuggestTestsResponse> CatalogClient::Suggest(v1::SuggestTestsRequest request) {
  request.set_catalog(name_);
  request.set_author(author_);
  return Ask(client_, &Stub::SuggestTests, request);
}

absl::StatusOr<v1::GiveFeedbackResponse> CatalogClient::GiveFeedback(
    v1::GiveFeedbackRequest request) {
  RETURN_IF_ERROR(Sign(*request.mutable_header()));
  return Ask(client_, &Stub::GiveFeedback, request);
}

absl::StatusOr<v1::UndoEventResponse> CatalogClient::Undo(const std::string& event) {
  v1::UndoEventRequest request;
  RETURN_IF_ERROR(Sign(*request.mutable_header()));
  request.set_event(ValidUtf8(event));
  return Ask(client_, &Stub::UndoEvent, request);
}

absl::StatusOr<v1::CatalogContent> CatalogClient::Export() {
  v1::ExportCatalogRequest request;
  request.set_catalog(name_);
  absl::StatusOr<std::string> bytes;
  RETURN_IF_ERROR(client_.Call([&](const Connection& to) {
    grpc::ClientContext context;
    return (bytes = ReadChunks(*to.catalogs->ExportCatalog(&context, request))).status();
  }));
  return ParseMessage<v1::CatalogContent>(*bytes);
}

absl::Status CatalogClient::Delete() {
  v1::DeleteCatalogRequest request;
  request.set_catalog(name_);
  return Ask(client_, &Stub::DeleteCatalog, request).status();
}

absl::Status CatalogClient::AwaitJobs() {
  while (!Interrupted()) {
    ASSIGN_OR_RETURN(const v1::ListCatalogsResponse list, Describe());
    if (list.catalogs().empty() || list.catalogs(0).jobs().empty()) break;
    for (const uint64_t id : list.catalogs(0).jobs()) {
      ASSIGN_OR_RETURN(v1::Job job, client_.GetJob(id));
      ASSIGN_OR_RETURN(job, FollowJob(client_, std::move(job)));
      if (job.state() != v1::JOB_STATE_FAILED) continue;
      return absl::InternalError(absl::StrCat("the change is stored, but ", job.error(),
                                              "; `faultgrid tests import` tries that again"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ListCatalogsResponse> CatalogClient::List(const std::string& name) {
  v1::ListCatalogsRequest request;
  request.set_catalog(name);
  return Ask(client_, &Stub::ListCatalogs, request);
}

absl::Status CatalogClient::Sign(v1::ChangeHeader& header) const {
  header.set_catalog(name_);
  header.set_author(author_);
  ASSIGN_OR_RETURN(*header.mutable_request_id(), MakeSecret());
  return absl::OkStatus();
}

}  // namespace faultgrid
