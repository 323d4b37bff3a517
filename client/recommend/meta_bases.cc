#include "client/recommend/meta_bases.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/wording.h"
#include "client/cli/saving.h"
#include "client/cli/terminal.h"
#include "protocol/meta_base.h"
#include "system/files.h"

namespace faultgrid {
namespace {

bool IsFile(const std::string& reference) {
  return reference.find_first_of("./") != std::string::npos;
}

}  // namespace

absl::StatusOr<v1::MetaBase> LoadMetaBase(Client& client, const std::string& reference) {
  if (IsFile(reference)) {
    const absl::StatusOr<std::string> bytes = ReadFile(reference);
    if (!bytes.ok()) return absl::InvalidArgumentError(bytes.status().message());
    return LoadMetaBaseFile(*bytes, reference);
  }
  ASSIGN_OR_RETURN(v1::MetaBase base, client.GetMetaBase(reference));
  RETURN_IF_ERROR(CheckMetaBase(base, reference));
  return base;
}

absl::Status CheckMetaBaseTarget(const std::string& reference) {
  return IsFile(reference) ? CheckSaveTarget(reference) : CheckMetaBaseName(reference);
}

absl::Status SaveMetaBase(Client& client, const std::string& reference, v1::MetaBase base,
                          const std::optional<std::string>& extends) {
  // These point into the store that computed them, which a meta-base may leave.
  for (v1::MetaBaseRow& row : *base.mutable_rows()) {
    for (v1::Cell& cell : *row.mutable_cells()) cell.clear_repeats();
  }
  if (extends) {
    ASSIGN_OR_RETURN(v1::MetaBase known, LoadMetaBase(client, *extends));
    ASSIGN_OR_RETURN(base, Extend(std::move(known), base));
  }
  RETURN_IF_ERROR(CheckMetaBase(base, reference));
  RETURN_IF_ERROR(IsFile(reference) ? SaveFile(reference, SaveMetaBaseFile(base))
                                    : client.SaveMetaBase(reference, base));
  Say(absl::StrCat("Saved the meta-base ", reference, ", with ", Counted(base.rows_size(), "table"),
                   " and ", Counted(base.learners_size(), "learner"), "."));
  if (const int complete = CompleteRows(base).size(); complete < base.rows_size()) {
    Say(absl::StrCat("Only ", complete,
                     " tables have a score of every learner, and only those are learned from."));
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
