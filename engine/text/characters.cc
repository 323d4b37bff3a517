#include "engine/text/characters.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"

namespace faultgrid {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

// The blocks that the tokenizers library gives BERT.
bool IsIdeograph(char32_t character) {
  constexpr std::pair<char32_t, char32_t> kBlocks[] = {
      {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},  {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(
      kBlocks, [&](auto block) { return block.first <= character && character <= block.second; });
}

CharacterClass ClassOfAscii(unsigned char character) {
  if (absl::ascii_islower(character)) return CharacterClass::kLetter;
  if (absl::ascii_isupper(character)) return CharacterClass::kCapital;
  if (absl::ascii_isdigit(character)) return CharacterClass::kDigit;
  if (absl::ascii_ispunct(character)) return CharacterClass::kPunctuation;
  const bool is_space =
      character == ' ' || character == '\t' || character == '\n' || character == '\r';
  return is_space ? CharacterClass::kSpace : CharacterClass::kInvisible;
}

}  // namespace

char32_t TakeCharacter(absl::string_view& text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  utf8proc_int32_t character = bytes[0];
  const auto size = character < 0x80 ? 1 : utf8proc_iterate(bytes, std::ssize(text), &character);
  text.remove_prefix(size > 0 ? size : 1);
  return size > 0 ? character : kReplacement;
}

CharacterClass ClassOf(char32_t character) {
  if (character < 0x80) return ClassOfAscii(character);
  if (character == kReplacement) return CharacterClass::kInvisible;
  if (IsIdeograph(character)) return CharacterClass::kIdeograph;
  const absl::string_view category = utf8proc_category_string(static_cast<int32_t>(character));
  switch (category[0]) {
    case 'L':
    case 'M':
      return category == "Lu" ? CharacterClass::kCapital : CharacterClass::kLetter;
    case 'N':
      return CharacterClass::kDigit;
    case 'P':
      return CharacterClass::kPunctuation;
    case 'Z':
      return CharacterClass::kSpace;
    case 'C':
      return category == "Cn" ? CharacterClass::kSymbol : CharacterClass::kInvisible;
    default:
      return CharacterClass::kSymbol;
  }
}

void AppendFolded(char32_t character, Folding folding, std::string& text) {
  if (character < 0x80) {
    text += folding.lower_case ? absl::ascii_tolower(character) : static_cast<char>(character);
    return;
  }
  // No canonical decomposition is longer than 4.
  std::array<utf8proc_int32_t, 8> parts = {static_cast<int32_t>(character)};
  const auto count = folding.strip_accents
                         ? utf8proc_decompose_char(parts[0], parts.data(), parts.size(),
                                                   UTF8PROC_DECOMPOSE, nullptr)
                         : 1;
  for (const utf8proc_int32_t part : std::span(parts).first(std::max<ptrdiff_t>(count, 0))) {
    if (folding.strip_accents && utf8proc_category(part) == UTF8PROC_CATEGORY_MN) continue;
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto size =
        utf8proc_encode_char(folding.lower_case ? utf8proc_tolower(part) : part, bytes.data());
    text.append(bytes.begin(), bytes.begin() + size);
  }
}

}  // namespace faultgrid
