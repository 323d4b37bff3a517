#include "protocol/access_file.h"

#include <nlohmann/json.hpp>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "system/files.h"

namespace faultgrid {
namespace {

constexpr const char* kFormatKey = "faultgrid_access";
constexpr int kFormat = 1;

}  // namespace

absl::StatusOr<Access> ReadAccessFile(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
    return absl::NotFoundError(absl::StrCat(
        path.string(), ": no such access file; `faultgrid serve` writes one and says where"));
  }
  ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
  // The parser's own messages could quote the token.
  try {
    const nlohmann::json file = nlohmann::json::parse(text);
    if (file.at(kFormatKey) != kFormat) {
      return absl::InvalidArgumentError(absl::StrCat(
          path.string(), ": this access file is from a newer faultgrid; upgrade to use it"));
    }
    return Access{.address = file.at("address"),
                  .certificate = file.at("certificate"),
                  .token = file.at("token")};
  } catch (const nlohmann::json::exception&) {
    return absl::InvalidArgumentError(absl::StrCat(
        path.string(), ": not an access file; use the one that `faultgrid serve` wrote"));
  }
}

absl::Status WriteAccessFile(const std::filesystem::path& path, const Access& access) {
  std::error_code missing;
  if (std::filesystem::file_size(path, missing) > 0 && !missing && !ReadAccessFile(path).ok()) {
    return absl::InvalidArgumentError(absl::StrCat(
        path.string(), " exists and is not an access file; name another file with --access"));
  }
  const nlohmann::ordered_json file = {{kFormatKey, kFormat},
                                       {"address", access.address},
                                       {"certificate", access.certificate},
                                       {"token", access.token}};
  return WriteFileAtomically(path, file.dump(2) + "\n", kOwnerOnly);
}

}  // namespace faultgrid
