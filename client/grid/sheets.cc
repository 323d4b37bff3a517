#include "client/grid/sheets.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

namespace faultgrid {
namespace {

constexpr std::array kCellColumns = {"auc", "balance", "auc_rank", "balance_rank"};

// In the order of kCellColumns.
std::array<Cell, 4> ValuesOf(const v1::Cell& cell) {
  if (!cell.has_ranks()) return {cell.scores().auc(), cell.scores().balance(), {}, {}};
  return {cell.scores().auc(), cell.scores().balance(), cell.ranks().auc(), cell.ranks().balance()};
}

}  // namespace

Sheet CellSheet(const v1::MetaBase& base) {
  Sheet sheet{.columns = {{"table"},
                          {"learner"},
                          {"auc"},
                          {"balance"},
                          {"cpu_seconds"},
                          {"auc_rank", 1},
                          {"balance_rank", 1}}};
  for (const v1::MetaBaseRow& row : base.rows()) {
    for (const v1::Cell& cell : row.cells()) {
      const auto [auc, balance, auc_rank, balance_rank] = ValuesOf(cell);
      sheet.rows.push_back({row.table().name(), cell.learner(), auc, balance, cell.cpu_seconds(),
                            auc_rank, balance_rank});
    }
  }
  return sheet;
}

Sheet RepeatSheet(const v1::MetaBase& base) {
  Sheet sheet{.columns = {{"table"}, {"learner"}, {"repeat"}, {"seed"}, {"auc"}, {"balance"}}};
  for (const v1::MetaBaseRow& row : base.rows()) {
    for (const v1::Cell& cell : row.cells()) {
      int64_t number = 0;
      for (const v1::Repeat& repeat : cell.repeats()) {
        sheet.rows.push_back({row.table().name(), cell.learner(), ++number,
                              absl::StrCat(repeat.seed()), repeat.scores().auc(),
                              repeat.scores().balance()});
      }
    }
  }
  return sheet;
}

Sheet MetaBaseSheet(const v1::MetaBase& base) {
  Sheet sheet{.title = "faultgrid-metabase", .columns = {{"table"}, {"family"}}};
  const auto described = std::ranges::find_if(base.rows(), &v1::MetaBaseRow::has_meta_features);
  if (described != base.rows().end()) {
    for (const v1::MetaFeature& feature : described->meta_features().values()) {
      sheet.columns.push_back({feature.name()});
    }
  }
  const size_t first_score = sheet.columns.size();
  for (const char* column : kCellColumns) {
    for (const v1::LearnerInfo& learner : base.learners()) {
      sheet.columns.push_back({absl::StrCat(column, "_", learner.name())});
    }
  }

  for (const v1::MetaBaseRow& row : base.rows()) {
    std::vector<Cell>& cells = sheet.rows.emplace_back();
    cells = {row.table().name(), row.table().family()};
    for (const v1::MetaFeature& feature : row.meta_features().values()) {
      cells.emplace_back(feature.value());
    }
    cells.resize(sheet.columns.size());
    for (const v1::Cell& cell : row.cells()) {
      const auto learner =
          std::ranges::find(base.learners(), cell.learner(), &v1::LearnerInfo::name);
      if (learner == base.learners().end()) continue;
      size_t place = first_score + (learner - base.learners().begin());
      for (const Cell& value : ValuesOf(cell)) {
        cells[place] = value;
        place += base.learners_size();
      }
    }
  }
  return sheet;
}

}  // namespace faultgrid
