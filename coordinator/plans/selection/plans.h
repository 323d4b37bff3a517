#pragma once

#include <optional>
#include <string>

#include "coordinator/plans/plan.h"

namespace faultgrid {

// The plans for selecting tests; selection.proto says what each computes.
absl::Status PlanPrepareCatalog(const v1::PrepareCatalogSpec& spec, PlanContext& context);
absl::Status PlanSelectionStudy(const v1::SelectionStudySpec& spec, PlanContext& context);

// InvalidArgument unless the model, if any, and all that the corpus names is stored.
absl::Status CheckCorpus(const v1::CorpusInfo& corpus, const std::string& model,
                         const PlanContext& context);

// Has each shard encoded, and adds the vectors that are there to `encoded`. Returns what learning
// needs, once all are.
std::optional<v1::CorpusBlobs> NeedEncoding(const v1::CorpusInfo& corpus, const std::string& model,
                                            v1::PreparedCatalog& encoded, PlanContext& context);

// Estimates of CPU time.
double MixSeconds(const v1::CorpusInfo& corpus);
double BprSeconds(const v1::CorpusInfo& corpus);

}  // namespace faultgrid
