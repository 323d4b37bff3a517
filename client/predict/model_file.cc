#include "client/predict/model_file.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cli/saving.h"
#include "engine/prediction/risk_model.h"
#include "formats/saved/envelope.h"
#include "system/files.h"

namespace faultgrid {
namespace {

constexpr SavedKind kModelFile = {
    .name = "model", .version = 1, .remedy = "make it with `faultgrid predict TABLE --save FILE`"};

}  // namespace

absl::StatusOr<ModelFile> ReadModelFile(const std::filesystem::path& path) {
  const absl::StatusOr<std::string> bytes = ReadFile(path);
  if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
  ASSIGN_OR_RETURN(const absl::string_view payload, Unseal(kModelFile, *bytes, path.string()));
  absl::StatusOr<v1::SavedModel> saved = ParseMessage<v1::SavedModel>(payload);
  if (!saved.ok()) return DamagedFileError(kModelFile, path.string());
  const absl::StatusOr<RiskModel> model = RiskModel::Load(saved->model());
  if (!model.ok()) {
    return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", model.status().message()));
  }
  return ModelFile{*std::move(saved), {model->columns().begin(), model->columns().end()}};
}

absl::Status WriteModelFile(Client& client, const v1::ModelCard& card,
                            const std::filesystem::path& path) {
  if (card.model().empty()) {
    return absl::FailedPreconditionError("the job kept no model; run `faultgrid predict --save`");
  }
  v1::SavedModel saved;
  *saved.mutable_card() = card;
  // The file may be passed on, and where its owner keeps the table is nobody's business.
  saved.mutable_card()->mutable_training()->mutable_table()->clear_file();
  ASSIGN_OR_RETURN(*saved.mutable_model(), client.GetBlob(card.model()));
  return SaveFile(path, Seal(kModelFile, saved.SerializeAsString()));
}

}  // namespace faultgrid
