#include "formats/coverage/fault_lists.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/table/column_names.h"
#include "formats/table/table_file.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

absl::StatusOr<size_t> ColumnNamed(const RawTable& table, absl::string_view name) {
  for (size_t column = 0; column < table.columns.size(); ++column) {
    if (NameKey(table.columns[column].name) == name) return column;
  }
  return table.HeaderError(absl::StrCat("the table has no column ", Quoted(name)),
                           "start it with a line of column names");
}

// `what` says what the names of `items` are.
template <typename Item>
absl::StatusOr<std::vector<FaultList>> ReadLists(absl::string_view bytes,
                                                 const std::string& file_name,
                                                 absl::string_view column_name,
                                                 const std::vector<Item>& items,
                                                 absl::string_view what) {
  ASSIGN_OR_RETURN(const RawTable table, ReadRawTable(bytes, file_name));
  ASSIGN_OR_RETURN(const size_t fault_column, ColumnNamed(table, "fault"));
  ASSIGN_OR_RETURN(const size_t item_column, ColumnNamed(table, column_name));
  absl::flat_hash_map<absl::string_view, std::vector<uint32_t>> items_named;
  for (size_t row = 0; row < table.rows(); ++row)
    items_named[table.columns[item_column].cells[row]];
  for (uint32_t i = 0; i < items.size(); ++i) {
    const auto named = items_named.find(items[i].name);
    if (named != items_named.end()) named->second.push_back(i);
  }

  std::vector<FaultList> lists;
  for (size_t row = 0; row < table.rows(); ++row) {
    const std::vector<uint32_t>& found = items_named[table.columns[item_column].cells[row]];
    if (found.empty()) {
      return table.CellError(
          item_column, row, absl::StrCat("is not ", what, " of this run"),
          items.empty() ? "remove it" : "spell it like " + Quoted(items.front().name));
    }
    const std::string fault = ValidUtf8(table.columns[fault_column].cells[row]);
    if (fault.empty()) return table.CellError(fault_column, row, "names no fault", "fill it in");
    auto list = std::ranges::find(lists, fault, &FaultList::fault);
    if (list == lists.end()) list = lists.insert(list, {fault});
    if (lists.size() > kMaxFaults) {
      return table.CellError(fault_column, row, "passes the limit of 100 faults", "give fewer");
    }
    list->items.insert(list->items.end(), found.begin(), found.end());
  }
  for (FaultList& list : lists) {
    std::ranges::sort(list.items);
    list.items.erase(std::ranges::unique(list.items).begin(), list.items.end());
  }
  return lists;
}

}  // namespace

absl::StatusOr<std::vector<FaultList>> ReadTriggers(absl::string_view bytes,
                                                    const std::string& file_name,
                                                    const MergedRun& run) {
  return ReadLists(bytes, file_name, "test", run.failures, "a failing test");
}

absl::StatusOr<std::vector<FaultList>> ReadFaultLocations(absl::string_view bytes,
                                                          const std::string& file_name,
                                                          const MergedRun& run) {
  return ReadLists(bytes, file_name, "location", run.locations, "a location");
}

}  // namespace faultgrid
