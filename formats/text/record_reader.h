#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// The most columns that a spreadsheet can write.
inline constexpr size_t kMaxCellsPerRecord = 16'384;

// Splits delimited text into records, with the quoting of RFC 4180 and any kind of line end. Cells
// lose the spaces around them. `text` and `file_name` must outlive the reader.
class RecordReader {
 public:
  RecordReader(absl::string_view text, char delimiter, absl::string_view file_name)
      : rest_(text), delimiter_(delimiter), file_name_(file_name) {}

  // Moves to the next record that has a filled cell. False at the end, and after an error.
  bool Next();
  const absl::Status& status() const { return status_; }

  // Valid until the next call of Next().
  std::span<const absl::string_view> cells() const { return cells_; }
  // The number of cells up to the last filled one.
  size_t width() const { return width_; }
  // Where the record starts, from 1.
  size_t line() const { return line_; }

 private:
  void ReadRecord();
  absl::string_view ReadCell();
  absl::string_view ReadBare();
  absl::string_view ReadQuoted();

  absl::string_view rest_;
  char delimiter_;
  absl::string_view file_name_;
  absl::Status status_;
  size_t line_ = 0;
  size_t next_line_ = 1;
  size_t width_ = 0;
  std::vector<absl::string_view> cells_;
  // Holds the cells that had doubled quotes.
  std::deque<std::string> unescaped_;
};

}  // namespace faultgrid
