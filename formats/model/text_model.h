#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "engine/text/word_pieces.h"

namespace faultgrid {

// The JSON files of a Hugging Face model folder. The last two are empty if it lacks them.
struct TextModelConfig {
  // tokenizer.json
  std::string tokenizer;
  // sentence_bert_config.json
  std::string sentence_bert;
  // 1_Pooling/config.json
  std::string pooling;
};

struct TextModelSettings {
  WordPieceSettings pieces;
  bool pool_first_token = false;
};

// Without the files that say otherwise, a model takes 256 tokens and pools them by their mean.
// InvalidArgument for any tokenizer but BERT's WordPiece. `name` is for messages.
absl::StatusOr<TextModelSettings> ReadTextModel(const TextModelConfig& config,
                                                const std::string& name);

}  // namespace faultgrid
