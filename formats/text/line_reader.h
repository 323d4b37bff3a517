#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace faultgrid {

// Gives a file's next bytes, valid until it is called again, and none at the end.
using ChunkSource = std::function<absl::StatusOr<absl::string_view>()>;

// All of `bytes` at once. They must outlive the source.
ChunkSource ChunksOf(absl::string_view bytes);

// Reads a file of any size, a line at a time. Lines end with LF or CRLF.
class LineReader {
 public:
  LineReader(ChunkSource source, std::string file_name);

  // The first bytes, to tell the format by. Only before anything else is read.
  absl::string_view Head();
  // The whole file, of up to 1 GiB, instead of its lines.
  absl::StatusOr<std::string> ReadAll();

  // False at the end, and after an error.
  bool Next();
  // Skips the lines that are blank.
  bool NextFilled();
  const absl::Status& status() const { return status_; }

  // Without the spaces around it. Valid until the next line is read.
  absl::string_view line() const { return line_; }
  // Whether the last line has been read, and has no line break.
  bool ends_within_line() const { return ends_within_line_; }
  // From 1.
  size_t number() const { return number_; }
  const std::string& file_name() const { return file_name_; }

  // An InputError at this line, unless reading has failed, which is then the cause.
  absl::Status Error(absl::string_view problem, absl::string_view remedy) const;

 private:
  bool Fill();

  ChunkSource source_;
  std::string file_name_;
  absl::Status status_;
  absl::string_view chunk_;
  bool ended_ = false;
  // A line that spans chunks.
  std::string joined_;
  absl::string_view line_;
  size_t number_ = 0;
  bool ends_within_line_ = false;
};

}  // namespace faultgrid
