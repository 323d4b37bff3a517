#pragma once

#include <ostream>
#include <utility>

#include "absl/strings/string_view.h"
#include "formats/output/sheet.h"

namespace faultgrid {

// Whether the format is one for people, who get a Report, and not a program's single sheet.
inline bool IsForPeople(SheetFormat format) {
  return format == SheetFormat::kTable || format == SheetFormat::kMarkdown;
}

// Sentences and sheets for a terminal, or as Markdown.
class Report {
 public:
  Report(SheetFormat format, std::ostream& out) : format_(format), out_(out) {}

  // Starts a new part with a line of text.
  void Part(absl::string_view text) {
    if (std::exchange(has_begun_, true) && !is_markdown()) out_ << "\n";
    Line(text);
  }

  void Line(absl::string_view text) {
    out_ << (is_markdown() ? MarkdownText(text) + "\n" : Printable(text)) << "\n";
  }

  void Table(const Sheet& sheet) {
    WriteSheet(sheet, is_markdown() ? format_ : SheetFormat::kTable, out_);
    if (is_markdown()) out_ << "\n";
  }

 private:
  bool is_markdown() const { return format_ == SheetFormat::kMarkdown; }

  const SheetFormat format_;
  std::ostream& out_;
  bool has_begun_ = false;
};

}  // namespace faultgrid
