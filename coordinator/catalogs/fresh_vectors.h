#pragma once

#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "catalog/text_vectors.h"
#include "inference/encoder.h"
#include "storage/store.h"

namespace faultgrid {

// The embeddings of a few texts, made in the coordinator because a tester is waiting for them.
class FreshVectors {
 public:
  // `model` is the hash of a v1::TextModel. If it is empty or fails, there are no vectors.
  FreshVectors(const std::string& model, std::span<const std::string> texts, EncoderCache& encoders,
               const Store& store);

  // Why the model could not be run.
  const absl::Status& status() const { return status_; }

  // Both give none if the catalog has had its model changed meanwhile.
  Embedding Find(const std::string& model, const std::string& text) const;
  v1::TextVectors All(const std::string& model) const;

 private:
  absl::Status Encode(std::span<const std::string> texts, EncoderCache& encoders,
                      const Store& store);

  std::string model_;
  Embeddings vectors_;
  absl::flat_hash_map<TextId, size_t> rows_;
  absl::Status status_;
};

}  // namespace faultgrid
