#include "worker/tasks/selection_tasks.h"

#include "base/names.h"
#include "catalog/learned.h"
#include "catalog/records.h"
#include "engine/selection/study.h"
#include "inference/encoder.h"
#include "protocol/selection_algorithms.h"

namespace faultgrid {
namespace {

enum class Labels { kKeep, kBlank };

absl::Status ReadCorpus(const v1::CorpusBlobs& blobs, Labels labels, const Inputs& inputs,
                        Records& records) {
  ASSIGN_OR_RETURN(auto content, inputs.Message<v1::CatalogContent>(blobs.content()));
  if (content.tests().empty()) return absl::InvalidArgumentError("there are no tests");
  for (auto* items : {content.mutable_bugs(), content.mutable_tests()}) {
    if (labels == Labels::kKeep) break;
    for (v1::Item& item : *items) {
      item.clear_team();
      item.clear_component();
    }
  }
  records.Add(content);
  std::vector<v1::TextVectors> shards;
  for (const std::string& hash : blobs.vectors()) {
    ASSIGN_OR_RETURN(shards.emplace_back(), inputs.Message<v1::TextVectors>(hash));
  }
  return records.Attach(shards);
}

absl::Status RequireVectors(const Corpus& corpus) {
  if (corpus.test_vectors.dimension() > 0) return absl::OkStatus();
  return absl::InvalidArgumentError("bpr needs the embeddings of the tests");
}

absl::StatusOr<std::vector<MethodScores>> Score(const v1::ScoreSelectionTask& task,
                                                const Records& records) {
  ASSIGN_OR_RETURN(const auto protocol,
                   ParseName<Protocol>(task.protocol(), kProtocolNames, "protocol"));
  if (task.fold() >= kLinkFolds) return absl::InvalidArgumentError("there is no such fold");
  const Corpus& corpus = records.corpus();
  const LinkSplit split = SplitLinks(records.Links(), protocol, task.fold());
  if (split.held_out.empty()) return std::vector<MethodScores>();
  if (task.methods() == "baselines") return ScoreBaselines(corpus, split, protocol);
  if (task.methods() == "auto") return ScoreAuto(corpus, split);
  RETURN_IF_ERROR(RequireVectors(corpus));
  if (task.methods() == "bpr") return ScoreBpr(corpus, split, task.seed());
  ASSIGN_OR_RETURN(const auto start, ParseName<BprStart>(task.methods(), kBprStartNames, "start"));
  return ScorePaper(corpus, split, start, task.seed());
}

void Fill(const RankSums& sums, v1::RankSums& message) {
  message.set_links(sums.links);
  message.mutable_recall()->Add(sums.recall.begin(), sums.recall.end());
  message.mutable_ndcg()->Add(sums.ndcg.begin(), sums.ndcg.end());
}

}  // namespace

std::vector<std::string> OfferedSelectionAlgorithms() {
  std::vector<std::string> algorithms = {LearnMixAlgorithm(), TrainBprAlgorithm(),
                                         ScoreSelectionAlgorithm()};
  if (FindRuntime().ok()) algorithms.push_back(EncodeAlgorithm());
  return algorithms;
}

absl::StatusOr<TaskOutput> Run(const v1::EncodeTextsTask& task, Inputs& inputs) {
  // Never destroyed, since a worker may exit in the middle of a task.
  static auto* const encoders = new EncoderCache;
  const auto get_blob = [&](const std::string& hash) { return inputs.Blob(hash); };
  ASSIGN_OR_RETURN(const auto encoder, encoders->Get(task.model(), get_blob));
  ASSIGN_OR_RETURN(const auto shard, inputs.Message<v1::Texts>(task.texts()));
  v1::TextVectors encoded;
  Embeddings rounded;
  rounded.Resize(1);
  for (const std::string& text : shard.texts()) {
    ASSIGN_OR_RETURN(const std::vector<float> vector, encoder->Encode(text));
    rounded.Set(0, vector);
    encoded.add_texts(IdOfText(text));
    Append(rounded[0], *encoded.mutable_vectors());
  }
  return TaskOutput{.artifact = encoded.SerializeAsString()};
}

absl::StatusOr<TaskOutput> Run(const v1::LearnMixTask& task, Inputs& inputs) {
  Records records;
  RETURN_IF_ERROR(ReadCorpus(task.corpus(), Labels::kKeep, inputs, records));
  const TestIndex index(records.corpus().tests);
  Signals signals(records.corpus(), index);
  TaskOutput output;
  *output.result.mutable_mix() = ToMessage(LearnMix(records.Links(), signals));
  return output;
}

absl::StatusOr<TaskOutput> Run(const v1::TrainBprTask& task, Inputs& inputs) {
  Records records;
  RETURN_IF_ERROR(ReadCorpus(task.corpus(), Labels::kKeep, inputs, records));
  RETURN_IF_ERROR(RequireVectors(records.corpus()));
  Bpr bpr(records.corpus(), BprStart::kEmbedding, /*seed=*/0);
  bpr.Train(records.Links(), kBprEpochs.back(), [](int /*epochs*/) {});
  return TaskOutput{.artifact = SaveWeights(records, bpr).SerializeAsString()};
}

absl::StatusOr<TaskOutput> Run(const v1::ScoreSelectionTask& task, Inputs& inputs) {
  Records records;
  RETURN_IF_ERROR(ReadCorpus(task.corpus(), task.text_only() ? Labels::kBlank : Labels::kKeep,
                             inputs, records));
  ASSIGN_OR_RETURN(const std::vector<MethodScores> methods, Score(task, records));
  TaskOutput output;
  v1::SelectionScores& scores = *output.result.mutable_selection_scores();
  for (const MethodScores& method : methods) {
    v1::MethodScores& message = *scores.add_methods();
    message.set_method(method.method);
    Fill(method.all, *message.mutable_all());
    Fill(method.cold, *message.mutable_cold());
  }
  return output;
}

}  // namespace faultgrid
