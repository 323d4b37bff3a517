#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "absl/strings/string_view.h"

namespace faultgrid {

struct ArffToken {
  enum class Kind { kWord, kQuoted, kOpenBrace, kCloseBrace, kLineEnd, kUnclosedQuote };

  Kind kind;
  absl::string_view text;

  bool is_value() const { return kind == Kind::kWord || kind == Kind::kQuoted; }
};

// Cuts ARFF text into tokens as WEKA does: commas are white space, and % starts a comment.
class ArffLexer {
 public:
  explicit ArffLexer(absl::string_view text) : later_lines_(text) {}

  // Leaves the current line for the next one that has a token. False at the end of the text.
  bool NextLine();
  // The line's next token, valid until NextLine().
  ArffToken Next();
  size_t line() const { return line_; }

 private:
  void SkipSpace();

  ArffToken ReadQuoted();

  // What is left of the current line.
  absl::string_view rest_;
  absl::string_view later_lines_;
  size_t line_ = 0;
  // Holds the quoted tokens.
  std::deque<std::string> unescaped_;
};

}  // namespace faultgrid
