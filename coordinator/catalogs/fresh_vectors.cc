#include "coordinator/catalogs/fresh_vectors.h"

#include "base/status_macros.h"

namespace faultgrid {

FreshVectors::FreshVectors(const std::string& model, std::span<const std::string> texts,
                           EncoderCache& encoders, const Store& store)
    : model_(model) {
  if (!model.empty() && !texts.empty()) status_ = Encode(texts, encoders, store);
}

Embedding FreshVectors::Find(const std::string& model, const std::string& text) const {
  const auto row = rows_.find(IdOfText(text));
  return model == model_ && row != rows_.end() ? vectors_[row->second] : Embedding();
}

v1::TextVectors FreshVectors::All(const std::string& model) const {
  v1::TextVectors all;
  if (model != model_) return all;
  for (const auto& [text, row] : rows_) {
    all.add_texts(text);
    Append(vectors_[row], *all.mutable_vectors());
  }
  return all;
}

absl::Status FreshVectors::Encode(std::span<const std::string> texts, EncoderCache& encoders,
                                  const Store& store) {
  const auto get_blob = [&](const std::string& bytes) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Digest hash, Digest::FromBytes(bytes));
    return store.GetBlob(hash);
  };
  ASSIGN_OR_RETURN(const auto encoder, encoders.Get(model_, get_blob));
  vectors_.Resize(texts.size());
  for (size_t row = 0; row < texts.size(); ++row) {
    ASSIGN_OR_RETURN(const std::vector<float> vector, encoder->Encode(texts[row]));
    vectors_.Set(row, vector);
    rows_[IdOfText(texts[row])] = row;
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
