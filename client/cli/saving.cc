#include "client/cli/saving.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/saved/envelope.h"
#include "system/files.h"

namespace faultgrid {

absl::Status CheckSaveTarget(const std::filesystem::path& path) {
  const auto refuse = [&](const char* problem) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot save to ", path.string(), ": ", problem));
  };
  if (!Exists(std::filesystem::absolute(path).parent_path())) return refuse("no such folder");
  if (!Exists(path)) return absl::OkStatus();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return refuse("name a file");
  ASSIGN_OR_RETURN(const std::string content, ReadFile(path));
  if (content.empty() || IsSealed(content)) return absl::OkStatus();
  return refuse("it is a file that faultgrid did not save; choose another name, or delete it");
}

absl::Status SaveFile(const std::filesystem::path& path, absl::string_view bytes) {
  RETURN_IF_ERROR(CheckSaveTarget(path));
  return WriteFileAtomically(path, bytes, UsualPermissions(path));
}

}  // namespace faultgrid
