#pragma once

#include <cstdint>
#include <ostream>
#include <string>
#include <variant>
#include <vector>

#include "formats/text/utf8.h"

namespace faultgrid {

// std::monostate is an empty cell, and so is a double that is not finite.
using Cell = std::variant<std::monostate, std::string, int64_t, double>;

struct SheetColumn {
  std::string name;
  // Digits after the point for a person's eyes. The formats for programs keep every digit.
  int decimals = 3;
};

// Rows of results, ready for any output format.
struct Sheet {
  // Names the ARFF relation.
  std::string title;
  std::vector<SheetColumn> columns;
  // Each as long as `columns`.
  std::vector<std::vector<Cell>> rows;
};

enum class SheetFormat {
  // Aligned columns for a terminal.
  kTable,
  kCsv,
  kTsv,
  // An array with an object per row.
  kJson,
  kArff,
  kMarkdown,
};

// Escapes all that Markdown, or HTML within it, would read as markup.
std::string MarkdownText(absl::string_view text);

// Text stays text: it cannot steer a terminal, break a row, or run as a spreadsheet's formula.
void WriteSheet(const Sheet& sheet, SheetFormat format, std::ostream& out);

}  // namespace faultgrid
