#include "engine/text/word_pieces.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace faultgrid {
namespace {

// A longer word is unknown.
constexpr ptrdiff_t kMaxWordCharacters = 100;
constexpr size_t kLongestModel = 8192;

bool StartsCharacter(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace

absl::StatusOr<WordPieces> WordPieces::Make(WordPieceSettings settings) {
  WordPieces pieces;
  int64_t id = 0;
  for (std::string& token : std::exchange(settings.vocabulary, {})) {
    if (absl::StartsWith(token, "##")) {
      pieces.continuations_[token.substr(2)] = id++;
    } else {
      pieces.starts_[std::move(token)] = id++;
    }
  }
  std::vector<std::string> named = settings.special_tokens;
  named.insert(named.end(), {settings.first_token, settings.last_token, settings.unknown_token});
  for (const std::string& token : named) {
    if (token.empty() || !pieces.starts_.contains(token)) {
      return absl::InvalidArgumentError(absl::StrCat("the vocabulary lacks '", token, "'"));
    }
  }
  if (settings.max_tokens < 3 || settings.max_tokens > kLongestModel) {
    return absl::InvalidArgumentError("a model must take 3 to 8,192 tokens");
  }
  pieces.settings_ = std::move(settings);
  return pieces;
}

std::vector<int64_t> WordPieces::Tokenize(absl::string_view text) const {
  std::vector<int64_t> tokens = {starts_.at(settings_.first_token)};
  while (!text.empty() && tokens.size() < settings_.max_tokens) {
    if (const absl::string_view special = SpecialTokenAt(text); !special.empty()) {
      tokens.push_back(starts_.at(special));
      text.remove_prefix(special.size());
    } else {
      AddWords(TakeFolded(text), tokens);
    }
  }
  tokens.resize(std::min(tokens.size(), settings_.max_tokens - 1));
  tokens.push_back(starts_.at(settings_.last_token));
  return tokens;
}

std::string WordPieces::TakeFolded(absl::string_view& text) const {
  std::string folded;
  while (!text.empty() && SpecialTokenAt(text).empty()) {
    const char32_t character = TakeCharacter(text);
    const CharacterClass kind = ClassOf(character);
    if (kind == CharacterClass::kSpace) break;
    if (kind != CharacterClass::kInvisible) AppendFolded(character, settings_.folding, folded);
  }
  return folded;
}

absl::string_view WordPieces::SpecialTokenAt(absl::string_view text) const {
  for (const std::string& token : settings_.special_tokens) {
    if (text.front() == token.front() && absl::StartsWith(text, token)) return token;
  }
  return {};
}

void WordPieces::AddWords(absl::string_view folded, std::vector<int64_t>& tokens) const {
  const char* word = folded.data();
  while (!folded.empty()) {
    const char* start = folded.data();
    const CharacterClass kind = ClassOf(TakeCharacter(folded));
    if (kind != CharacterClass::kPunctuation && kind != CharacterClass::kIdeograph) continue;
    AddPieces(absl::string_view(word, start - word), tokens);
    AddPieces(absl::string_view(start, folded.data() - start), tokens);
    word = folded.data();
  }
  AddPieces(absl::string_view(word, folded.data() - word), tokens);
}

// Takes the longest known piece again and again. If that fails, the whole word is unknown.
void WordPieces::AddPieces(absl::string_view word, std::vector<int64_t>& tokens) const {
  const size_t before = tokens.size();
  size_t size = std::ranges::count_if(word, StartsCharacter) > kMaxWordCharacters ? 0 : word.size();
  while (size > 0) {
    const auto& known = tokens.size() == before ? starts_ : continuations_;
    if (const auto piece = known.find(word.substr(0, size)); piece != known.end()) {
      tokens.push_back(piece->second);
      word.remove_prefix(size);
      size = word.size();
    } else {
      --size;
    }
  }
  if (word.empty()) return;
  tokens.resize(before);
  tokens.push_back(starts_.at(settings_.unknown_token));
}

}  // namespace faultgrid
