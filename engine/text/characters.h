#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

// What the tokenizers need to know of Unicode.

namespace faultgrid {

enum class CharacterClass : uint8_t {
  kSpace,
  // Controls, format marks and private use.
  kInvisible,
  // As BERT has it, which includes all of ASCII's symbols.
  kPunctuation,
  kSymbol,
  kDigit,
  kCapital,
  // Any other letter, or a mark on one.
  kLetter,
  // Chinese, and the like: a word by itself.
  kIdeograph,
};

// Removes the first character from `text`, which is not empty. A stray byte is U+FFFD.
char32_t TakeCharacter(absl::string_view& text);

CharacterClass ClassOf(char32_t character);

struct Folding {
  bool lower_case = true;
  bool strip_accents = true;
};

// Appends what is left of the character after folding.
void AppendFolded(char32_t character, Folding folding, std::string& text);

}  // namespace faultgrid
