#include "storage/format.h"

#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "system/files.h"

namespace faultgrid {
namespace {

constexpr int kFormat = 1;

}  // namespace

absl::Status ClaimStoreFormat(const std::filesystem::path& folder) {
  const std::filesystem::path mark = folder / "faultgrid-format";
  if (!Exists(mark)) {
    if (Exists(DatabaseFolder(folder))) {
      return absl::FailedPreconditionError(
          absl::StrCat(folder.string(), " has a db of its own and is not a faultgrid store; ",
                       "name a new folder with --store"));
    }
    return WriteFileAtomically(mark, absl::StrCat(kFormat, "\n"), kOwnerOnly);
  }

  ASSIGN_OR_RETURN(const std::string text, ReadFile(mark));
  int format = 0;
  if (!absl::SimpleAtoi(text, &format) || format < 1) {
    return absl::FailedPreconditionError(absl::StrCat(
        mark.string(), " is damaged; restore the store, or name a new folder with --store"));
  }
  if (format > kFormat) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the store ", folder.string(), " has format ", format, ", and this faultgrid reads format ",
        kFormat, "; upgrade faultgrid, or use another --store"));
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
