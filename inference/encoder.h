#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "engine/text/word_pieces.h"
#include "inference/transformer.h"

namespace faultgrid {

// Sentence-BERT: from a text to a vector of length 1. Texts go through the network one at a time.
// That wastes nothing on padding, and a vector cannot depend on the others of a batch, as it would
// with a quantized network. Any thread may use it.
class Encoder {
 public:
  using GetBlob = absl::FunctionRef<absl::StatusOr<std::string>(const std::string& hash)>;

  // `model` is the hash of a v1::TextModel.
  static absl::StatusOr<std::unique_ptr<Encoder>> Load(const std::string& model, GetBlob get_blob);

  std::vector<int64_t> Tokenize(absl::string_view text) const { return pieces_.Tokenize(text); }
  absl::StatusOr<std::vector<float>> Encode(absl::string_view text) const;

 private:
  Encoder(WordPieces pieces, std::unique_ptr<Transformer> network, bool pool_first_token)
      : pieces_(std::move(pieces)),
        network_(std::move(network)),
        pool_first_token_(pool_first_token) {}

  const WordPieces pieces_;
  const std::unique_ptr<Transformer> network_;
  const bool pool_first_token_;
};

// Keeps the few encoders that were used last. Any thread may use it.
class EncoderCache {
 public:
  absl::StatusOr<std::shared_ptr<const Encoder>> Get(const std::string& model,
                                                     Encoder::GetBlob get_blob);

 private:
  using Entry = std::pair<std::string, std::shared_ptr<const Encoder>>;

  absl::Mutex mutex_;
  // Most recently used first.
  std::list<Entry> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace faultgrid
