#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "client/client.h"
#include "client/selection/commands.h"
#include "faultgrid/v1/catalog.pb.h"

namespace faultgrid {

// --catalog and the endpoint.
void AddCatalogOptions(Options options, CatalogOptions& catalog);
// --author, by default the user's login.
void AddAuthor(Options options, CatalogOptions& catalog);

// CatalogService for one catalog and author; catalog.proto has the contracts. The calls fill in the
// catalog's name and the header. For one thread.
class CatalogClient {
 public:
  explicit CatalogClient(const CatalogOptions& options);

  const std::string& name() const { return name_; }

  // First uploads those of the blobs that the store lacks.
  absl::StatusOr<v1::UpdateCatalogResponse> Update(v1::UpdateCatalogRequest request,
                                                   const Blobs& blobs = {});
  absl::StatusOr<v1::SuggestTestsResponse> Suggest(v1::SuggestTestsRequest request);
  absl::StatusOr<v1::GiveFeedbackResponse> GiveFeedback(v1::GiveFeedbackRequest request);
  absl::StatusOr<v1::UndoEventResponse> Undo(const std::string& event);
  absl::StatusOr<v1::CatalogContent> Export();
  // With no catalog in it if there is none of this name.
  absl::StatusOr<v1::ListCatalogsResponse> Describe() { return List(name_); }
  absl::StatusOr<v1::ListCatalogsResponse> ListAll() { return List(""); }
  absl::Status Delete();

  // Shows progress until the catalog's jobs have ended, or the process is interrupted.
  absl::Status AwaitJobs();

 private:
  absl::StatusOr<v1::ListCatalogsResponse> List(const std::string& name);
  absl::Status Sign(v1::ChangeHeader& header) const;

  const std::string name_;
  const std::string author_;
  Client client_;
};

}  // namespace faultgrid
