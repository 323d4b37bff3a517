#include "client/selection/models.h"

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/blobs.h"
#include "catalog/records.h"
#include "client/cli/terminal.h"
#include "client/selection/commands.h"
#include "formats/text/utf8.h"
#include "inference/encoder.h"
#include "sources/text_models.h"

namespace faultgrid {
namespace {

constexpr const char* kModelHelp =
    "A Sentence-BERT model: a folder, OWNER/NAME[:VARIANT] on the hub, ";

std::string FullName(const std::string& name) { return name == "default" ? kDefaultModel : name; }

absl::StatusOr<ModelFiles> ReadOrDownload(const std::string& name, Downloads downloads) {
  ModelSource source = ModelSource::FromEnvironment();
  if (downloads == Downloads::kForbidden) source.hub.clear();
  ProgressBar bar;
  bool has_begun = false;
  source.progress = [&](size_t bytes, size_t total) {
    if (!std::exchange(has_begun, true))
      Say(absl::StrCat("Downloading the text model ", name, "."));
    bar.Draw(total > 0 ? static_cast<double>(bytes) / static_cast<double>(total) : 0,
             absl::StrCat(bytes >> 20, " of ", total >> 20, " MiB"));
  };
  return GetModel(name, source);
}

// Returns the hash of the v1::TextModel.
std::string Pack(ModelFiles files, Blobs& blobs) {
  const WordPieceSettings& pieces = files.settings.pieces;
  v1::TextModel model;
  model.set_network(AddBlob(std::move(files.network), blobs));
  model.mutable_vocabulary()->Add(pieces.vocabulary.begin(), pieces.vocabulary.end());
  model.set_first_token(pieces.first_token);
  model.set_last_token(pieces.last_token);
  model.set_unknown_token(pieces.unknown_token);
  model.mutable_special_tokens()->Add(pieces.special_tokens.begin(), pieces.special_tokens.end());
  model.set_lower_case(pieces.folding.lower_case);
  model.set_strip_accents(pieces.folding.strip_accents);
  model.set_max_tokens(pieces.max_tokens);
  model.set_pool_first_token(files.settings.pool_first_token);
  return AddBlob(model.SerializeAsString(), blobs);
}

absl::StatusOr<std::unique_ptr<Encoder>> LoadEncoder(const std::string& model, const Blobs& blobs) {
  return Encoder::Load(model, [&](const std::string& hash) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Digest digest, Digest::FromBytes(hash));
    return blobs.at(digest);
  });
}

absl::StatusOr<v1::ModelChoice> PackModel(const std::string& name, const std::string& no_runtime,
                                          Downloads downloads, Blobs& blobs) {
  v1::ModelChoice choice;
  choice.set_name(ValidUtf8(name));
  if (name == kNoModel) return choice;
  if (!no_runtime.empty()) return absl::FailedPreconditionError(no_runtime);
  ASSIGN_OR_RETURN(ModelFiles files, ReadOrDownload(name, downloads));
  choice.set_blob(Pack(std::move(files), blobs));
  // A catalog should not give up its vectors for a model that does not run.
  if (FindRuntime().ok()) RETURN_IF_ERROR(LoadEncoder(choice.blob(), blobs).status());
  return choice;
}

}  // namespace

void AddModelOption(Options options, std::optional<std::string>& model, const std::string& usual) {
  options.Text("--model", "MODEL", model,
               absl::StrCat(kModelHelp, "default or none (", usual, ")"));
}

absl::StatusOr<v1::ModelChoice> ChooseModel(const std::optional<std::string>& named,
                                            const std::string& no_runtime, Downloads downloads,
                                            Blobs& blobs) {
  auto choice = PackModel(FullName(named.value_or("default")), no_runtime, downloads, blobs);
  if (choice.ok() || named) return choice;
  Say(absl::StrCat("Going on without embeddings: ", choice.status().message(), "."));
  return v1::ModelChoice();
}

void Define(Options options, FetchModelCommand& command) {
  options.Text("MODEL", "", command.model,
               absl::StrCat("OWNER/NAME[:VARIANT] on the hub (", kDefaultModel, ")"));
}

absl::Status Run(const FetchModelCommand& command) {
  ASSIGN_OR_RETURN(const ModelFiles files,
                   ReadOrDownload(FullName(command.model), Downloads::kAllowed));
  std::cout << Printable(files.folder.string()) << "\n";
  if (const absl::Status runtime = FindRuntime(); !runtime.ok()) {
    Say(absl::StrCat("The model is here, but ", runtime.message(), "."));
  }
  return absl::OkStatus();
}

void Define(Options options, EncodeTextsCommand& command) {
  options.Arguments("TEXT", command.texts, "The texts").Required();
  options.Text("--model", "MODEL", command.model, absl::StrCat(kModelHelp, "or default"));
  AddFormat(options, command.output);
}

absl::Status Run(const EncodeTextsCommand& command) {
  RETURN_IF_ERROR(FindRuntime());
  ASSIGN_OR_RETURN(ModelFiles files, ReadOrDownload(FullName(command.model), Downloads::kAllowed));
  Blobs blobs;
  const std::string model = Pack(std::move(files), blobs);
  ASSIGN_OR_RETURN(const std::unique_ptr<Encoder> encoder, LoadEncoder(model, blobs));
  Sheet sheet{.title = "embeddings", .columns = {{"tokens"}, {"embedding"}}};
  for (const std::string& text : command.texts) {
    ASSIGN_OR_RETURN(const std::vector<float> vector, encoder->Encode(text));
    // The brackets keep a leading minus from being taken for a formula.
    sheet.rows.push_back({absl::StrCat("[", absl::StrJoin(encoder->Tokenize(text), ", "), "]"),
                          absl::StrCat("[", absl::StrJoin(vector, ", "), "]")});
  }
  WriteSheet(sheet, command.output.format, std::cout);
  return absl::OkStatus();
}

}  // namespace faultgrid
