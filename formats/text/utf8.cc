#include "formats/text/utf8.h"

#include <boost/locale/utf.hpp>

#include "absl/strings/str_format.h"

namespace faultgrid {
namespace {

namespace utf = boost::locale::utf;

struct Character {
  // Not a valid code point for a stray byte.
  utf::code_point code;
  absl::string_view bytes;
};

Character TakeCharacter(absl::string_view& text) {
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
  const size_t size = utf::is_valid_codepoint(code) ? next - text.data() : 1;
  const Character character{code, text.substr(0, size)};
  text.remove_prefix(size);
  return character;
}

template <typename Predicate>
std::string Escape(absl::string_view text, Predicate must_escape) {
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = TakeCharacter(text);
    const bool plain = utf::is_valid_codepoint(code) && !must_escape(code);
    for (const char byte : bytes) {
      if (plain) {
        escaped += byte;
      } else {
        absl::StrAppendFormat(&escaped, "\\x%02X", static_cast<unsigned char>(byte));
      }
    }
  }
  return escaped;
}

bool Within(utf::code_point code, utf::code_point first, utf::code_point last) {
  return first <= code && code <= last;
}

// The C0 and C1 controls, and those that reorder the text around them.
bool IsControl(utf::code_point code) {
  return code < 0x20 || Within(code, 0x7F, 0x9F) || Within(code, 0x2028, 0x202E) ||
         Within(code, 0x2066, 0x2069);
}

// Covers accents, East Asian scripts and emoji. wcwidth() would depend on the process's locale.
size_t WidthOf(utf::code_point code) {
  if (Within(code, 0x300, 0x36F) || Within(code, 0x200B, 0x200F)) return 0;
  const bool wide = Within(code, 0x2E80, 0xA4CF) || Within(code, 0xAC00, 0xD7A3) ||
                    Within(code, 0xFF01, 0xFF60) || Within(code, 0x1F300, 0x1FAFF);
  return wide ? 2 : 1;
}

}  // namespace

std::string ValidUtf8(absl::string_view bytes) {
  return Escape(bytes, [](utf::code_point) { return false; });
}

std::string Printable(absl::string_view bytes) { return Escape(bytes, IsControl); }

size_t DisplayWidth(absl::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += WidthOf(TakeCharacter(text).code);
  return width;
}

}  // namespace faultgrid
