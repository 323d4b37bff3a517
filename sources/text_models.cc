#include "sources/text_models.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "formats/text/input.h"
#include "sources/downloader.h"
#include "system/descriptor.h"
#include "system/files.h"

namespace faultgrid {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTokenizer = "tokenizer.json";
constexpr const char* kSentenceBert = "sentence_bert_config.json";
constexpr const char* kPooling = "1_Pooling/config.json";

constexpr const char* kPinnedRepository = "Xenova/all-MiniLM-L6-v2";
constexpr const char* kPinnedRevision = "751bff37182d3f1213fa05d7196b954e230abad9";

// Empty for a file that is not pinned.
std::string PinnedSha256(const std::string& repository, const std::string& file) {
  const std::map<std::string, std::string> sums = {
      {kTokenizer, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"},
      {"onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"},
      {"onnx/model_quantized.onnx",
       "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"}};
  return repository == kPinnedRepository && sums.contains(file) ? sums.at(file) : "";
}

std::string FromEnvironmentOr(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? otherwise : value;
}

bool IsPlainName(absl::string_view name) {
  return !name.empty() && absl::ascii_isalnum(name.front()) &&
         std::ranges::all_of(
             name, [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("._-", c); });
}

bool IsRepository(absl::string_view name) {
  const std::vector<absl::string_view> parts = absl::StrSplit(name, '/');
  return parts.size() == 2 && std::ranges::all_of(parts, IsPlainName);
}

// The network comes last, so a folder that has it is complete.
absl::Status DownloadModel(const std::string& repository, const std::string& network,
                           const ModelSource& source) {
  const fs::path folder = source.cache / repository;
  RETURN_IF_ERROR(MakeFolder(folder));
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (!lock.valid() || flock(lock.number(), LOCK_EX) != 0)
    return FileError(folder, "lock it", errno);

  Downloader downloader;
  const auto fetch = [&](const std::string& file) {
    const char* revision = repository == kPinnedRepository ? kPinnedRevision : "main";
    Download download = {.url = downloader.UrlOf(source.hub, absl::StrCat(repository, "/resolve/",
                                                                          revision, "/", file)),
                         .sha256 = PinnedSha256(repository, file),
                         .destination = folder / file};
    if (Exists(download.destination)) return absl::OkStatus();
    if (download.sha256.empty()) {
      ASSIGN_OR_RETURN(download.sha256, downloader.StatedSha256(download.url));
    }
    if (file == network) {
      download.progress = source.progress;
      if (download.sha256.empty()) {
        return absl::DataLossError(download.url + ": the server states no SHA-256 to check it by");
      }
    }
    RETURN_IF_ERROR(MakeFolder(download.destination.parent_path()));
    return downloader.Fetch(download).status();
  };
  RETURN_IF_ERROR(fetch(kTokenizer));
  for (const char* optional : {kSentenceBert, kPooling}) {
    if (repository == kPinnedRepository) break;
    if (const absl::Status status = fetch(optional); !absl::IsNotFound(status)) {
      RETURN_IF_ERROR(status);
    }
  }
  return fetch(network);
}

absl::StatusOr<ModelFiles> ReadModel(const fs::path& folder, const std::string& network) {
  ModelFiles files{.folder = folder};
  TextModelConfig config;
  ASSIGN_OR_RETURN(config.tokenizer, ReadFile(folder / kTokenizer));
  config.sentence_bert = ReadFile(folder / kSentenceBert).value_or("");
  config.pooling = ReadFile(folder / kPooling).value_or("");
  ASSIGN_OR_RETURN(files.settings, ReadTextModel(config, folder.string()));
  const fs::path beside = folder / fs::path(network).filename();
  ASSIGN_OR_RETURN(files.network, ReadFile(Exists(beside) ? beside : folder / network));
  return files;
}

}  // namespace

ModelSource ModelSource::FromEnvironment() {
  const fs::path cache =
      FromEnvironmentOr("XDG_CACHE_HOME", FromEnvironmentOr("HOME", ".") + "/.cache");
  return {.cache = cache / "faultgrid" / "models",
          .hub = FromEnvironmentOr("HF_ENDPOINT", "https://huggingface.co")};
}

absl::StatusOr<ModelFiles> GetModel(const std::string& name, const ModelSource& source) {
  const size_t colon = name.rfind(':');
  const bool has_variant = colon != std::string::npos && IsPlainName(name.substr(colon + 1));
  const std::string place = has_variant ? name.substr(0, colon) : name;
  const std::string network =
      absl::StrCat("onnx/model", has_variant ? "_" + name.substr(colon + 1) : "", ".onnx");
  if (Exists(place)) return ReadModel(place, network);
  if (!IsRepository(place)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the model ", Quoted(name), " is neither a folder nor a name such as ", kPinnedRepository));
  }
  if (!Exists(source.cache / place / network)) {
    if (source.hub.empty()) {
      return absl::NotFoundError("the text model is not downloaded; run `faultgrid model fetch`");
    }
    RETURN_IF_ERROR(DownloadModel(place, network, source));
  }
  return ReadModel(source.cache / place, network);
}

}  // namespace faultgrid
