#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "engine/text/characters.h"

namespace faultgrid {

struct WordPieceSettings {
  // By token id. A piece that continues a word starts with "##".
  std::vector<std::string> vocabulary;
  std::string first_token = "[CLS]";
  std::string last_token = "[SEP]";
  std::string unknown_token = "[UNK]";
  // These stand for themselves wherever a text spells them.
  std::vector<std::string> special_tokens;
  Folding folding;
  // With the first and the last.
  size_t max_tokens = 256;
};

// BERT's tokenizer. Any thread may use it.
class WordPieces {
 public:
  // InvalidArgument if the settings name a token that is not in the vocabulary.
  static absl::StatusOr<WordPieces> Make(WordPieceSettings settings);

  // The ids of as much of the text as fits.
  std::vector<int64_t> Tokenize(absl::string_view text) const;

 private:
  WordPieces() = default;

  // Removes the text up to the next space or special token, and returns it folded.
  std::string TakeFolded(absl::string_view& text) const;
  // The one that `text` starts with, or an empty one.
  absl::string_view SpecialTokenAt(absl::string_view text) const;
  void AddWords(absl::string_view folded, std::vector<int64_t>& tokens) const;
  void AddPieces(absl::string_view word, std::vector<int64_t>& tokens) const;

  // Without its vocabulary, which is in the maps.
  WordPieceSettings settings_;
  absl::flat_hash_map<std::string, int64_t> starts_;
  absl::flat_hash_map<std::string, int64_t> continuations_;
};

}  // namespace faultgrid
