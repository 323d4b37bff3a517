#include "protocol/table_message.h"

#include <utility>
#include <vector>

namespace faultgrid {

v1::Table ToMessage(const Dataset& data, std::span<const Row> row_numbers) {
  v1::Table table;
  for (size_t j = 0; j < data.columns().size(); ++j) {
    const Column& source = data.columns()[j];
    const RankedColumn& ranked = data.ranked(j);
    v1::Column& column = *table.add_columns();
    column.set_name(source.name);
    column.mutable_levels()->Add(ranked.levels.begin(), ranked.levels.end());
    column.mutable_ranks()->Add(ranked.ranks.begin(), ranked.ranks.end());
    column.mutable_categories()->Add(source.categories.begin(), source.categories.end());
  }
  table.mutable_labels()->Add(data.labels().begin(), data.labels().end());
  if (!row_numbers.empty() && row_numbers.back() != data.rows()) {
    table.mutable_row_numbers()->Add(row_numbers.begin(), row_numbers.end());
  }
  return table;
}

absl::StatusOr<Dataset> FromMessage(const v1::Table& table) {
  std::vector<Column> columns;
  for (const v1::Column& source : table.columns()) {
    Column& column = columns.emplace_back();
    column.name = source.name();
    column.categories.assign(source.categories().begin(), source.categories().end());
    column.values.reserve(source.ranks_size());
    const uint32_t levels = source.levels_size();
    for (const uint32_t rank : source.ranks()) {
      if (rank > levels) return absl::InvalidArgumentError("a table has a rank without a level");
      column.values.push_back(rank == levels ? kMissing : source.levels(rank));
    }
  }
  return Dataset::Create(std::move(columns), {table.labels().begin(), table.labels().end()}, 2);
}

}  // namespace faultgrid
