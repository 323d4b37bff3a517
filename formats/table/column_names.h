#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "formats/table/raw_table.h"

// What a column's name says about it. Letter case and the way that words are joined do not matter.

namespace faultgrid {

// `name` in lower case, without spaces, hyphens and underscores.
std::string NameKey(absl::string_view name);

// The columns that bear exactly this name or, if there is none, those with its NameKey.
std::vector<size_t> ColumnsNamed(const RawTable& table, absl::string_view name);
// "the columns are 'a', 'b'", for a message.
std::string ColumnChoices(const RawTable& table);

// bug, isDefective, num_faults; but not bugs_last_year or halstead_error.
bool IsDefectName(absl::string_view name);
// label, class, target.
bool IsLabelName(absl::string_view name);
// file, class, name: if such a column holds text, it names modules.
bool IsModuleName(absl::string_view name);
// id, file_id, name: even if such a column holds numbers, it names modules.
bool IsIdName(absl::string_view name);
// version, project, date: where a row comes from.
bool IsOriginName(absl::string_view name);
// Total, sum.
bool IsTotalsName(absl::string_view name);

}  // namespace faultgrid
