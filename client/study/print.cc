#include "client/study/print.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/terminal.h"

namespace faultgrid {
namespace {

// The first item that projects to `key`, or a new `fresh` one at the end.
template <typename Item, typename Key, typename Projection>
auto FindOrAdd(std::vector<Item>& items, const Key& key, Projection projection, Item fresh) {
  const auto found = std::ranges::find(items, key, projection);
  return found != items.end() ? found : items.insert(found, std::move(fresh));
}

void WriteTables(const v1::StudyAnswer& answer, SheetFormat format, std::ostream& out) {
  std::vector<Sheet> sheets;
  for (const v1::StudyRow& figure : answer.rows()) {
    const std::string title = absl::StrCat(figure.set(), ", ", figure.protocol());
    Sheet& sheet = *FindOrAdd(sheets, title, &Sheet::title, {title, {{"method"}}});
    const auto column =
        FindOrAdd(sheet.columns, figure.measure(), &SheetColumn::name, {figure.measure()});
    const auto method = [](const std::vector<Cell>& row) { return row.front(); };
    const auto row = FindOrAdd(sheet.rows, Cell(figure.method()), method, {figure.method()});
    for (std::vector<Cell>& cells : sheet.rows) cells.resize(sheet.columns.size());
    (*row)[column - sheet.columns.begin()] = figure.value();
  }
  for (const Sheet& sheet : sheets) {
    out << (&sheet == &sheets.front() ? "" : "\n")
        << (format == SheetFormat::kTable ? Printable(sheet.title)
                                          : "### " + MarkdownText(sheet.title))
        << "\n";
    WriteSheet(sheet, format, out);
  }
}

Sheet FigureSheet(const v1::StudyAnswer& answer) {
  Sheet sheet{.title = "faultgrid-study",
              .columns = {{"set"}, {"protocol"}, {"method"}, {"measure"}, {"value"}}};
  for (const v1::StudyRow& row : answer.rows()) {
    sheet.rows.push_back({row.set(), row.protocol(), row.method(), row.measure(), row.value()});
  }
  return sheet;
}

}  // namespace

void PrintStudy(const v1::StudyAnswer& answer, SheetFormat format) {
  if (format == SheetFormat::kTable || format == SheetFormat::kMarkdown) {
    WriteTables(answer, format, std::cout);
  } else {
    WriteSheet(FigureSheet(answer), format, std::cout);
  }
  std::cout.flush();
  for (const std::string& note : answer.notes()) Say(note);
}

}  // namespace faultgrid
