#include "catalog/text_vectors.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/blobs.h"

namespace faultgrid {
namespace {

constexpr TextId kMeanShardTexts = 256;
constexpr int kMaxShardTexts = 768;
constexpr size_t kBytesPerToken = 4;
constexpr size_t kUsualMaxTokens = 256;

}  // namespace

TextId IdOfText(absl::string_view text) {
  TextId id = 0;
  std::memcpy(&id, Digest::Of(text).bytes().data(), sizeof id);
  return id;
}

void Append(Embedding vector, v1::Vectors& vectors) {
  vectors.set_dimension(vector.values.size());
  vectors.add_scales(vector.scale);
  vectors.mutable_values()->append(vector.values.begin(), vector.values.end());
}

absl::StatusOr<std::vector<Embedding>> Unpack(const v1::Vectors& vectors, size_t count) {
  const size_t dimension = vectors.dimension();
  if (std::cmp_not_equal(vectors.scales_size(), count) || (dimension == 0 && count > 0) ||
      dimension % Embeddings::kBlock != 0 || vectors.values().size() != count * dimension) {
    return absl::DataLossError("stored vectors are damaged");
  }
  std::vector<Embedding> rows;
  const auto* values = reinterpret_cast<const int8_t*>(vectors.values().data());
  for (const float scale : vectors.scales()) {
    rows.push_back({.values = {values + rows.size() * dimension, dimension}, .scale = scale});
  }
  return rows;
}

void AddShards(std::vector<std::string> texts, v1::CorpusInfo& corpus,
               std::map<Digest, std::string>& blobs) {
  v1::Texts shard;
  size_t tokens = 0;
  for (std::string& text : texts) {
    const bool ends_shard = IdOfText(text) % kMeanShardTexts == 0 || &text == &texts.back();
    tokens += std::min(text.size() / kBytesPerToken + 2, kUsualMaxTokens);
    shard.add_texts(std::move(text));
    if (!ends_shard && shard.texts_size() < kMaxShardTexts) continue;
    v1::TextShard& added = *corpus.add_shards();
    added.set_blob(AddBlob(std::exchange(shard, {}).SerializeAsString(), blobs));
    added.set_tokens(std::exchange(tokens, 0));
  }
}

}  // namespace faultgrid
