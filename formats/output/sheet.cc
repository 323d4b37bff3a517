#include "formats/output/sheet.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "formats/text/unique_names.h"

namespace faultgrid {
namespace {

using Line = std::vector<std::string>;

// How a format writes each kind of cell.
struct Spelling {
  absl::string_view empty;
  std::string (*text)(absl::string_view);
  bool rounds = false;
};

// The shortest digits that read back as `value`.
std::string Shortest(double value) {
  char digits[32];
  return {digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr};
}

std::string Rounded(double value, int decimals) {
  std::string digits = absl::StrFormat("%.*f", decimals, value);
  if (digits.find_first_not_of("-0.") == std::string::npos) std::erase(digits, '-');
  return digits;
}

std::string Spell(const Cell& cell, const SheetColumn& column, const Spelling& spelling) {
  if (const auto* text = std::get_if<std::string>(&cell)) return spelling.text(*text);
  if (const auto* whole = std::get_if<int64_t>(&cell)) return absl::StrCat(*whole);
  const auto* real = std::get_if<double>(&cell);
  if (real == nullptr || !std::isfinite(*real)) return std::string(spelling.empty);
  return spelling.rounds ? Rounded(*real, column.decimals) : Shortest(*real);
}

Line SpellRow(const Sheet& sheet, const std::vector<Cell>& row, const Spelling& spelling) {
  Line line;
  for (size_t i = 0; i < row.size(); ++i) line.push_back(Spell(row[i], sheet.columns[i], spelling));
  return line;
}

Line SpellHeader(const Sheet& sheet, const Spelling& spelling) {
  Line line;
  for (const SheetColumn& column : sheet.columns) line.push_back(spelling.text(column.name));
  return line;
}

void WriteRows(const Sheet& sheet, const Spelling& spelling, absl::string_view separator,
               std::ostream& out) {
  for (const auto& row : sheet.rows)
    out << absl::StrJoin(SpellRow(sheet, row, spelling), separator) << '\n';
}

bool HasText(const Sheet& sheet, size_t column) {
  return std::ranges::any_of(sheet.rows, [&](const auto& row) {
    return std::holds_alternative<std::string>(row[column]);
  });
}

void WriteAligned(const Sheet& sheet, std::ostream& out) {
  const Spelling spelling{.empty = "-", .text = Printable, .rounds = true};
  std::vector<Line> lines = {SpellHeader(sheet, spelling)};
  for (const auto& row : sheet.rows) lines.push_back(SpellRow(sheet, row, spelling));
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    size_t width = 0;
    for (const Line& line : lines) width = std::max(width, DisplayWidth(line[i]));
    const bool left_aligned = HasText(sheet, i);
    for (Line& line : lines)
      line[i].insert(left_aligned ? line[i].size() : 0, width - DisplayWidth(line[i]), ' ');
  }
  for (const Line& line : lines)
    out << absl::StripTrailingAsciiWhitespace(absl::StrJoin(line, "  ")) << '\n';
}

// A spreadsheet shows a cell that starts with an apostrophe as text.
std::string WithoutFormula(absl::string_view text) {
  const absl::string_view start = absl::StripLeadingAsciiWhitespace(text);
  const bool is_formula = start.size() > 1 && absl::StrContains("=+-@", start[0]);
  return absl::StrCat(is_formula ? "'" : "", Printable(text));
}

std::string InDoubleQuotes(absl::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

// Some spreadsheets also split at semicolons.
std::string CsvText(absl::string_view text) {
  const std::string safe = WithoutFormula(text);
  return safe.find_first_of(",;\"") == std::string::npos ? safe : InDoubleQuotes(safe);
}

std::string TsvText(absl::string_view text) {
  const std::string safe = WithoutFormula(text);
  return absl::StartsWith(safe, "\"") ? InDoubleQuotes(safe) : safe;
}

void WriteDelimited(const Sheet& sheet, const Spelling& spelling, absl::string_view separator,
                    std::ostream& out) {
  out << absl::StrJoin(SpellHeader(sheet, spelling), separator) << '\n';
  WriteRows(sheet, spelling, separator, out);
}

std::string JsonText(absl::string_view text) {
  return nlohmann::json(ValidUtf8(text)).dump(-1, ' ', /*ensure_ascii=*/true);
}

void WriteJson(const Sheet& sheet, std::ostream& out) {
  const Spelling spelling{.empty = "null", .text = JsonText};
  const Line keys = SpellHeader(sheet, spelling);
  absl::string_view before = "\n  {";
  out << '[';
  for (const auto& row : sheet.rows) {
    Line members = SpellRow(sheet, row, spelling);
    for (size_t i = 0; i < keys.size(); ++i) members[i] = absl::StrCat(keys[i], ": ", members[i]);
    out << before << absl::StrJoin(members, ", ") << '}';
    before = ",\n  {";
  }
  out << (sheet.rows.empty() ? "]\n" : "\n]\n");
}

std::string ArffText(absl::string_view text) {
  const bool is_bare = !text.empty() && std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_-.", c);
  });
  if (is_bare) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(Printable(text), {{"\\", "\\\\"}, {"'", "\\'"}}),
                      "'");
}

// Text is declared nominal, which all of WEKA's learners take, unlike string attributes.
std::string ArffType(const Sheet& sheet, size_t column, const Spelling& spelling) {
  if (!HasText(sheet, column)) return "numeric";
  std::set<std::string> values;
  for (const auto& row : sheet.rows)
    values.insert(Spell(row[column], sheet.columns[column], spelling));
  values.erase(std::string(spelling.empty));
  return absl::StrCat("{", absl::StrJoin(values, ","), "}");
}

void WriteArff(const Sheet& sheet, std::ostream& out) {
  const Spelling spelling{.empty = "?", .text = ArffText};
  out << "@relation " << ArffText(sheet.title.empty() ? "results" : sheet.title) << "\n\n";
  UniqueNames names;
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    out << "@attribute " << ArffText(names.Claim(sheet.columns[i].name)) << ' '
        << ArffType(sheet, i, spelling) << '\n';
  }
  out << "\n@data\n";
  WriteRows(sheet, spelling, ",", out);
}

void WriteMarkdown(const Sheet& sheet, std::ostream& out) {
  const Spelling spelling{.text = MarkdownText, .rounds = true};
  const auto write = [&](const Line& line) { out << "| " << absl::StrJoin(line, " | ") << " |\n"; };
  write(SpellHeader(sheet, spelling));
  Line rule(sheet.columns.size());
  for (size_t i = 0; i < rule.size(); ++i) rule[i] = HasText(sheet, i) ? "---" : "---:";
  write(rule);
  for (const auto& row : sheet.rows) write(SpellRow(sheet, row, spelling));
}

}  // namespace

std::string MarkdownText(absl::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (absl::StrContains("\\`*_[]<>|&~$#", c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

void WriteSheet(const Sheet& sheet, SheetFormat format, std::ostream& out) {
  switch (format) {
    case SheetFormat::kTable:
      return WriteAligned(sheet, out);
    case SheetFormat::kCsv:
      return WriteDelimited(sheet, {.text = CsvText}, ",", out);
    case SheetFormat::kTsv:
      return WriteDelimited(sheet, {.text = TsvText}, "\t", out);
    case SheetFormat::kJson:
      return WriteJson(sheet, out);
    case SheetFormat::kArff:
      return WriteArff(sheet, out);
    case SheetFormat::kMarkdown:
      return WriteMarkdown(sheet, out);
  }
}

}  // namespace faultgrid
