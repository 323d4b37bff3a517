#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "coordinator/plans/selection/plans.h"
#include "protocol/selection_algorithms.h"

namespace faultgrid {
namespace {

constexpr double kSecondsPerToken = 1.5e-4;

}  // namespace

absl::Status CheckCorpus(const v1::CorpusInfo& corpus, const std::string& model,
                         const PlanContext& context) {
  if (!model.empty() || !corpus.shards().empty()) RETURN_IF_ERROR(context.RequireBlob(model));
  if (!corpus.blob().empty()) RETURN_IF_ERROR(context.RequireBlob(corpus.blob()));
  for (const std::string& blob : corpus.vectors()) RETURN_IF_ERROR(context.RequireBlob(blob));
  for (const v1::TextShard& shard : corpus.shards())
    RETURN_IF_ERROR(context.RequireBlob(shard.blob()));
  return absl::OkStatus();
}

std::optional<v1::CorpusBlobs> NeedEncoding(const v1::CorpusInfo& corpus, const std::string& model,
                                            v1::PreparedCatalog& encoded, PlanContext& context) {
  for (const v1::TextShard& shard : corpus.shards()) {
    v1::Task task;
    task.set_algorithm(EncodeAlgorithm());
    task.mutable_encode_texts()->set_model(model);
    task.mutable_encode_texts()->set_texts(shard.blob());
    const auto result =
        context.Need(task, shard.tokens() * kSecondsPerToken, "encoding texts of " + corpus.name());
    if (!result) continue;
    encoded.add_vectors(result->artifact());
    encoded.set_encoding_cpu_seconds(encoded.encoding_cpu_seconds() + result->cpu_seconds());
  }
  if (encoded.vectors_size() < corpus.shards_size()) return std::nullopt;
  v1::CorpusBlobs blobs;
  blobs.set_content(corpus.blob());
  *blobs.mutable_vectors() = corpus.vectors();
  blobs.mutable_vectors()->MergeFrom(encoded.vectors());
  return blobs;
}

double MixSeconds(const v1::CorpusInfo& corpus) {
  return corpus.tests() * (4e-5 + 1.5e-7 * std::min(corpus.links(), 2000U)) + corpus.links() * 1e-4;
}

double BprSeconds(const v1::CorpusInfo& corpus) {
  return corpus.tests() * 1e-5 + corpus.links() * 2e-4;
}

absl::Status PlanPrepareCatalog(const v1::PrepareCatalogSpec& spec, PlanContext& context) {
  const v1::CorpusInfo& corpus = spec.corpus();
  RETURN_IF_ERROR(CheckCorpus(corpus, spec.model(), context));
  const bool learns = !corpus.blob().empty();
  context.SetTitle(
      absl::StrCat(learns ? "training" : "encoding", " for the catalog ", corpus.name()));
  v1::PreparedCatalog& prepared = *context.answer().mutable_prepared_catalog();
  const std::optional<v1::CorpusBlobs> blobs =
      NeedEncoding(corpus, spec.model(), prepared, context);
  if (!blobs || !learns) return absl::OkStatus();

  v1::Task task;
  task.set_algorithm(LearnMixAlgorithm());
  *task.mutable_learn_mix()->mutable_corpus() = *blobs;
  if (const auto result = context.Need(task, MixSeconds(corpus), "learning the mix of auto")) {
    *prepared.mutable_mix() = result->mix();
    prepared.set_mix_cpu_seconds(result->cpu_seconds());
  }
  if (blobs->vectors().empty()) return absl::OkStatus();
  task.set_algorithm(TrainBprAlgorithm());
  *task.mutable_train_bpr()->mutable_corpus() = *blobs;
  if (const auto result = context.Need(task, BprSeconds(corpus), "training bpr")) {
    prepared.set_bpr(result->artifact());
    prepared.set_bpr_cpu_seconds(result->cpu_seconds());
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
