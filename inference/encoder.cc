#include "inference/encoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/messages.h"
#include "base/status_macros.h"
#include "faultgrid/v1/selection.pb.h"

namespace faultgrid {
namespace {

constexpr size_t kCachedEncoders = 3;
constexpr size_t kMaxDimension = 4096;

}  // namespace

absl::StatusOr<std::unique_ptr<Encoder>> Encoder::Load(const std::string& model, GetBlob get_blob) {
  RETURN_IF_ERROR(FindRuntime());
  ASSIGN_OR_RETURN(const std::string bytes, get_blob(model));
  ASSIGN_OR_RETURN(const auto message, ParseMessage<v1::TextModel>(bytes));
  WordPieceSettings settings = {
      .vocabulary = {message.vocabulary().begin(), message.vocabulary().end()},
      .first_token = message.first_token(),
      .last_token = message.last_token(),
      .unknown_token = message.unknown_token(),
      .special_tokens = {message.special_tokens().begin(), message.special_tokens().end()},
      .folding = {.lower_case = message.lower_case(), .strip_accents = message.strip_accents()},
      .max_tokens = message.max_tokens()};
  ASSIGN_OR_RETURN(WordPieces pieces, WordPieces::Make(std::move(settings)));
  ASSIGN_OR_RETURN(const std::string onnx, get_blob(message.network()));
  ASSIGN_OR_RETURN(std::unique_ptr<Transformer> network, Transformer::Load(onnx));
  std::unique_ptr<Encoder> encoder(
      new Encoder(std::move(pieces), std::move(network), message.pool_first_token()));
  // A network of another kind shows only when it runs.
  RETURN_IF_ERROR(encoder->Encode("test").status());
  return encoder;
}

absl::StatusOr<std::vector<float>> Encoder::Encode(absl::string_view text) const {
  ASSIGN_OR_RETURN(const Transformer::Output output, network_->Run(Tokenize(text)));
  // The sum has the direction of the mean.
  std::vector<float> vector(output.dimension);
  const size_t end = pool_first_token_ ? output.dimension : output.vectors.size();
  for (size_t token = 0; token < end; token += output.dimension) {
    for (size_t i = 0; i < output.dimension; ++i) vector[i] += output.vectors[token + i];
  }
  const double norm =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
  if (!std::isnormal(norm) || output.dimension > kMaxDimension) {
    return absl::InvalidArgumentError("the text model does not give usable sentence embeddings");
  }
  for (float& value : vector) value = static_cast<float>(value / norm);
  return vector;
}

absl::StatusOr<std::shared_ptr<const Encoder>> EncoderCache::Get(const std::string& model,
                                                                 Encoder::GetBlob get_blob) {
  const absl::MutexLock lock(&mutex_);
  if (const auto cached = std::ranges::find(entries_, model, &Entry::first);
      cached != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, cached);
    return cached->second;
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Encoder> encoder, Encoder::Load(model, get_blob));
  entries_.emplace_front(model, encoder);
  if (entries_.size() > kCachedEncoders) entries_.pop_back();
  return encoder;
}

}  // namespace faultgrid
