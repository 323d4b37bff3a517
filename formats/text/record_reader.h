#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "formats/text/cells.h"

struct csv_parser;  // NOLINT(readability-identifier-naming): libcsv's.

namespace faultgrid {

// Splits delimited text into records, with the quoting of RFC 4180 and any kind of line end. Cells
// lose the spaces around them. `text`, a result of TextOf, and `file_name` must outlive the reader.
class RecordReader {
 public:
  RecordReader(absl::string_view text, char delimiter, absl::string_view file_name);
  ~RecordReader();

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
  // What libcsv calls, with the reader as `self`.
  static void OnCell(void* text, size_t size, void* self);
  static void OnRecordEnd(int terminator, void* self);

  absl::Status ReadRecord();
  bool Feed(absl::string_view text);

  absl::string_view rest_;
  absl::string_view file_name_;
  std::unique_ptr<csv_parser> parser_;
  absl::Status status_;
  size_t lines_read_ = 0;

  // The current record.
  size_t line_ = 0;
  bool ended_ = false;
  Cells texts_;
  std::vector<absl::string_view> cells_;
  size_t width_ = 0;
};

}  // namespace faultgrid
