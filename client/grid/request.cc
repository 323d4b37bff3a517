#include "client/grid/request.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "engine/learners/catalog.h"
#include "formats/text/utf8.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

constexpr uint32_t kDefaultFolds = 10;

}  // namespace

absl::StatusOr<v1::Folds> ParseFolds(const GridOptions& options) {
  v1::Folds folds;
  folds.set_rule(v1::FOLD_RULE_GROUPED);
  folds.set_count(kDefaultFolds);
  folds.set_seed(options.seed);
  for (const absl::string_view word : absl::StrSplit(absl::AsciiStrToLower(options.folds), ':')) {
    if (uint32_t count = 0; absl::SimpleAtoi(word, &count) && count >= 2 && count <= kMaxFolds) {
      folds.set_count(count);
    } else if (word == "dealt") {
      folds.set_rule(v1::FOLD_RULE_DEALT);
    } else if (word != "grouped") {
      return absl::InvalidArgumentError(
          absl::StrCat("--folds takes grouped or dealt, a count from 2 to ", kMaxFolds,
                       ", or both as in dealt:5; not '", options.folds, "'"));
    }
  }
  return folds;
}

absl::StatusOr<GridRequest> MakeGridRequest(const std::vector<TableSource>& tables,
                                            const GridOptions& options) {
  GridRequest request;
  v1::GridSpec& spec = *request.spec.mutable_grid();
  ASSIGN_OR_RETURN(const std::vector<LearnerChoice> learners, ParseLearners(options.learners));
  for (const LearnerChoice& learner : learners) spec.add_learners(learner.Name());
  ASSIGN_OR_RETURN(*spec.mutable_folds(), ParseFolds(options));
  spec.set_repeats(options.repeats);
  spec.set_skip_meta_features(options.skip_meta_features);

  for (absl::StatusOr<PackedTable>& table : PackAll(tables)) {
    if (!table.ok()) {
      spec.add_unreadable_tables(Printable(std::string(table.status().message())));
      continue;
    }
    *spec.add_tables() = std::move(table->info);
    request.blobs.emplace(table->hash, std::move(table->blob));
  }
  return request;
}

}  // namespace faultgrid
