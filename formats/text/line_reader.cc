#include "formats/text/line_reader.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

constexpr size_t kMaxLineBytes = size_t{64} << 20;

}  // namespace

ChunkSource ChunksOf(absl::string_view bytes) {
  return [bytes]() mutable { return std::exchange(bytes, {}); };
}

LineReader::LineReader(ChunkSource source, std::string file_name)
    : source_(std::move(source)), file_name_(std::move(file_name)) {}

bool LineReader::Fill() {
  if (chunk_.empty() && !ended_) {
    const absl::StatusOr<absl::string_view> chunk = source_();
    status_ = chunk.status();
    chunk_ = chunk.value_or("");
    ended_ = chunk_.empty();
  }
  return !chunk_.empty();
}

absl::string_view LineReader::Head() {
  Fill();
  return chunk_.substr(0, 4096);
}

absl::StatusOr<std::string> LineReader::ReadAll() {
  std::string bytes;
  for (; Fill(); chunk_ = {}) {
    if (bytes.size() + chunk_.size() > kMaxFileBytes) {
      return Error("the file is larger than the limit of 1 GiB", "record fewer tests in each file");
    }
    bytes.append(chunk_.data(), chunk_.size());
  }
  RETURN_IF_ERROR(status_);
  return bytes;
}

bool LineReader::Next() {
  if (number_ == 0 && Fill()) {
    status_ = TextOf(Head(), file_name_).status();
    absl::ConsumePrefix(&chunk_, "\xEF\xBB\xBF");
  }
  if (!status_.ok() || !Fill()) return false;
  ++number_;
  joined_.clear();
  size_t end = 0;
  while ((end = chunk_.find('\n')) == absl::string_view::npos) {
    joined_.append(chunk_.data(), chunk_.size());
    chunk_ = {};
    if (joined_.size() > kMaxLineBytes) {
      status_ = Error("the line is longer than the limit of 64 MiB", "check the file's format");
    }
    if (!status_.ok() || !Fill()) break;
  }
  ends_within_line_ = end == absl::string_view::npos;
  line_ = chunk_.substr(0, end);
  chunk_.remove_prefix(std::min(line_.size() + 1, chunk_.size()));
  if (!joined_.empty()) line_ = joined_.append(line_.begin(), line_.end());
  line_ = absl::StripAsciiWhitespace(line_);
  return status_.ok();
}

bool LineReader::NextFilled() {
  while (Next()) {
    if (!line_.empty()) return true;
  }
  return false;
}

absl::Status LineReader::Error(absl::string_view problem, absl::string_view remedy) const {
  RETURN_IF_ERROR(status_);
  return InputError(file_name_, std::max<size_t>(number_, 1), problem, remedy);
}

}  // namespace faultgrid
