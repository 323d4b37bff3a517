#include "client/study/print.h"

#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/cli/report.h"
#include "client/cli/terminal.h"

namespace faultgrid {
namespace {

using Figures = google::protobuf::RepeatedPtrField<v1::StudyRow>;

// The first item that projects to `key`, or a new `fresh` one at the end.
template <typename Item, typename Key, typename Projection>
auto FindOrAdd(std::vector<Item>& items, const Key& key, Projection projection, Item fresh) {
  const auto found = std::ranges::find(items, key, projection);
  return found != items.end() ? found : items.insert(found, std::move(fresh));
}

void WriteTables(const Figures& figures, Report report) {
  std::vector<Sheet> sheets;
  for (const v1::StudyRow& figure : figures) {
    const std::string title = absl::StrCat(figure.set(), ", ", figure.protocol());
    Sheet& sheet = *FindOrAdd(sheets, title, &Sheet::title, {title, {{"method"}}});
    const auto column = FindOrAdd(sheet.columns, figure.measure(), &SheetColumn::name,
                                  {figure.measure(), figure.measure() == "cases" ? 0 : 3});
    const auto method = [](const std::vector<Cell>& row) { return row.front(); };
    const auto row = FindOrAdd(sheet.rows, Cell(figure.method()), method, {figure.method()});
    for (std::vector<Cell>& cells : sheet.rows) cells.resize(sheet.columns.size());
    (*row)[column - sheet.columns.begin()] = figure.value();
  }
  for (const Sheet& sheet : sheets) {
    report.Part(sheet.title);
    report.Table(sheet);
  }
}

Sheet FigureSheet(const Figures& figures) {
  Sheet sheet{.title = "faultgrid-study",
              .columns = {{"set"}, {"protocol"}, {"method"}, {"measure"}, {"value"}}};
  for (const v1::StudyRow& row : figures) {
    sheet.rows.push_back({row.set(), row.protocol(), row.method(), row.measure(), row.value()});
  }
  return sheet;
}

}  // namespace

void PrintStudy(const v1::StudyAnswer& answer, const AnswerOutput& output) {
  const Figures& figures = output.details ? answer.details() : answer.rows();
  if (IsForPeople(output.format)) {
    WriteTables(figures, Report(output.format, std::cout));
  } else {
    WriteSheet(FigureSheet(figures), output.format, std::cout);
  }
  std::cout.flush();
  for (const std::string& note : answer.notes()) Say(note);
}

}  // namespace faultgrid
