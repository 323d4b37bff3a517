#include "formats/text/record_reader.h"

#include <csv.h>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

// The most columns that a spreadsheet can write.
constexpr size_t kMaxCellsPerRecord = 16'384;

bool IsVisibleAscii(char c) { return c > ' ' && c <= '~'; }

absl::string_view Trimmed(absl::string_view cell) {
  constexpr absl::string_view kNoBreakSpace = "\u00A0";
  if (cell.empty() || (IsVisibleAscii(cell.front()) && IsVisibleAscii(cell.back()))) return cell;
  do {
    cell = absl::StripAsciiWhitespace(cell);
  } while (absl::ConsumePrefix(&cell, kNoBreakSpace) || absl::ConsumeSuffix(&cell, kNoBreakSpace));
  return cell;
}

// Whether the first quote of a line starts a cell. If not, its writer does not quote at all, and
// f("x") is an ordinary cell.
bool UsesQuoting(absl::string_view line, char delimiter) {
  const size_t quote = line.find('"');
  if (quote == absl::string_view::npos) return false;
  const size_t before = line.substr(0, quote).find_last_not_of(' ');
  return before == absl::string_view::npos || line[before] == delimiter;
}

}  // namespace

RecordReader::RecordReader(absl::string_view text, char delimiter, absl::string_view file_name)
    : rest_(text), file_name_(file_name), parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), 1 << 16);
}

RecordReader::~RecordReader() { csv_free(parser_.get()); }

bool RecordReader::Next() {
  while (!rest_.empty() && status_.ok()) {
    status_ = ReadRecord();
    cells_.resize(texts_.size());
    for (size_t i = 0; i < cells_.size(); ++i) cells_[i] = Trimmed(texts_[i]);
    width_ = cells_.size();
    while (width_ > 0 && cells_[width_ - 1].empty()) --width_;
    if (width_ > 0) return status_.ok();
  }
  return false;
}

// libcsv counts no lines, so it gets one at a time.
absl::Status RecordReader::ReadRecord() {
  texts_.Clear();
  ended_ = false;
  line_ = lines_read_ + 1;
  while (!ended_ && !rest_.empty()) {
    const absl::string_view line = TakeLine(rest_);
    if (++lines_read_ == line_) {
      csv_set_quote(
          parser_.get(),
          UsesQuoting(line, static_cast<char>(csv_get_delim(parser_.get()))) ? '"' : '\0');
    }
    if (!Feed(line) || !Feed("\n")) break;
  }
  if (!ended_) {
    return InputError(file_name_, line_, "the row's quotes do not pair up",
                      "put a quote at each end of the cell, and write a quote inside it as \"\"");
  }
  if (texts_.size() > kMaxCellsPerRecord) return TooWideError(file_name_, line_);
  return absl::OkStatus();
}

bool RecordReader::Feed(absl::string_view text) {
  return csv_parse(parser_.get(), text.data(), text.size(), OnCell, OnRecordEnd, this) ==
         text.size();
}

void RecordReader::OnCell(void* text, size_t size, void* self) {
  Cells& texts = static_cast<RecordReader*>(self)->texts_;
  if (texts.size() <= kMaxCellsPerRecord) texts.Add({static_cast<const char*>(text), size});
}

void RecordReader::OnRecordEnd(int /*terminator*/, void* self) {
  static_cast<RecordReader*>(self)->ended_ = true;
}

}  // namespace faultgrid
