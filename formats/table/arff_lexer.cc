#include "formats/table/arff_lexer.h"

#include <array>

#include "formats/text/input.h"

namespace faultgrid {
namespace {

using Kind = ArffToken::Kind;

constexpr bool IsSpace(unsigned char c) { return c == ',' || c <= ' '; }

constexpr std::array<bool, 256> kIsWordByte = [] {
  std::array<bool, 256> is_word{};
  for (size_t c = ' ' + 1; c < is_word.size(); ++c) is_word[c] = true;
  for (const char c : {',', '%', '{', '}', '"', '\''}) is_word[c] = false;
  return is_word;
}();

char Unescaped(char c) {
  switch (c) {
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    default:
      return c;
  }
}

}  // namespace

bool ArffLexer::NextLine() {
  unescaped_.clear();
  while (!later_lines_.empty()) {
    rest_ = TakeLine(later_lines_);
    ++line_;
    SkipSpace();
    if (!rest_.empty() && rest_[0] != '%') return true;
  }
  return false;
}

ArffToken ArffLexer::Next() {
  SkipSpace();
  size_t size = 0;
  while (size < rest_.size() && kIsWordByte[static_cast<unsigned char>(rest_[size])]) ++size;
  if (size > 0) {
    const absl::string_view word(rest_.data(), size);
    rest_.remove_prefix(size);
    return {Kind::kWord, word};
  }
  if (rest_.empty() || rest_[0] == '%') return {Kind::kLineEnd};
  const char c = rest_[0];
  if (c == '"' || c == '\'') return ReadQuoted();
  rest_.remove_prefix(1);
  return {c == '{' ? Kind::kOpenBrace : Kind::kCloseBrace};
}

void ArffLexer::SkipSpace() {
  while (!rest_.empty() && IsSpace(rest_[0])) rest_.remove_prefix(1);
}

ArffToken ArffLexer::ReadQuoted() {
  std::string& text = unescaped_.emplace_back();
  for (size_t i = 1; i < rest_.size(); ++i) {
    if (rest_[i] == rest_[0]) {
      rest_.remove_prefix(i + 1);
      return {Kind::kQuoted, text};
    }
    const bool escape = rest_[i] == '\\' && i + 1 < rest_.size();
    text += escape ? Unescaped(rest_[++i]) : rest_[i];
  }
  return {Kind::kUnclosedQuote};
}

}  // namespace faultgrid
