#include "formats/text/record_reader.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

bool IsVisibleAscii(char c) { return c > ' ' && c <= '~'; }

absl::string_view Trimmed(absl::string_view cell) {
  constexpr absl::string_view kNoBreakSpace = "\u00A0";
  do {
    cell = absl::StripAsciiWhitespace(cell);
  } while (absl::ConsumePrefix(&cell, kNoBreakSpace) || absl::ConsumeSuffix(&cell, kNoBreakSpace));
  return cell;
}

size_t CountLineEnds(absl::string_view text) {
  size_t count = 0;
  while (!text.empty()) {
    if (ConsumeLineEnd(text)) {
      ++count;
    } else {
      text.remove_prefix(1);
    }
  }
  return count;
}

}  // namespace

bool RecordReader::Next() {
  while (!rest_.empty() && status_.ok()) {
    ReadRecord();
    width_ = cells_.size();
    while (width_ > 0 && cells_[width_ - 1].empty()) --width_;
    if (width_ > 0) return status_.ok();
  }
  return false;
}

void RecordReader::ReadRecord() {
  cells_.clear();
  unescaped_.clear();
  line_ = next_line_;
  while (cells_.size() < kMaxCellsPerRecord) {
    cells_.push_back(ReadCell());
    if (rest_.empty() || ConsumeLineEnd(rest_)) {
      ++next_line_;
      return;
    }
    rest_.remove_prefix(1);
  }
  status_.Update(InputError(file_name_, line_, "the row has more columns than the limit",
                            "remove some columns"));
}

inline absl::string_view RecordReader::ReadCell() {
  const absl::string_view start = rest_;
  absl::string_view cell = ReadBare();
  if (cell.empty()) return cell;
  if (!IsVisibleAscii(cell.front()) || !IsVisibleAscii(cell.back())) cell = Trimmed(cell);
  if (cell.empty() || cell.front() != '"') return cell;
  rest_ = start.substr(cell.data() - start.data());
  return ReadQuoted();
}

inline absl::string_view RecordReader::ReadBare() {
  size_t size = 0;
  while (size < rest_.size() && rest_[size] != delimiter_ && !IsLineEnd(rest_[size])) ++size;
  const absl::string_view cell(rest_.data(), size);
  rest_.remove_prefix(size);
  return cell;
}

absl::string_view RecordReader::ReadQuoted() {
  size_t close = rest_.find('"', 1);
  bool has_doubled_quotes = false;
  while (close != absl::string_view::npos && rest_.substr(close, 2) == "\"\"") {
    has_doubled_quotes = true;
    close = rest_.find('"', close + 2);
  }
  const bool closed = close != absl::string_view::npos;
  absl::string_view cell = rest_.substr(1, close - 1);
  rest_.remove_prefix(closed ? close + 1 : rest_.size());
  if (!closed || !Trimmed(ReadBare()).empty()) {
    status_.Update(InputError(file_name_, next_line_,
                              "a cell starts with a quote and does not end with one",
                              "close the quote, and write a quote inside the cell as \"\""));
    return {};
  }
  next_line_ += CountLineEnds(cell);
  if (has_doubled_quotes)
    cell = unescaped_.emplace_back(absl::StrReplaceAll(cell, {{"\"\"", "\""}}));
  return Trimmed(cell);
}

}  // namespace faultgrid
