#include "formats/table/column_names.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "formats/text/input.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

using Words = std::initializer_list<absl::string_view>;

// Whether `name` is one of `cores` with any `prefixes` before it and any `suffixes` after it.
// Within each list, a word must come before the words that start it.
bool IsSpelled(absl::string_view name, Words prefixes, Words cores, Words suffixes) {
  const std::string key = NameKey(name);
  absl::string_view rest = key;
  const auto consume = [&](absl::string_view word) { return absl::ConsumePrefix(&rest, word); };
  while (std::ranges::any_of(prefixes, consume)) {
  }
  if (!std::ranges::any_of(cores, consume)) return false;
  while (std::ranges::any_of(suffixes, consume)) {
  }
  return rest.empty();
}

// Whether the last word of `name` is "id", as in commit_id and commitId but not in "valid".
bool EndsWithId(absl::string_view name) {
  if (name.size() < 3 || !absl::EndsWithIgnoreCase(name, "id")) return false;
  const char before = name[name.size() - 3];
  return !absl::ascii_isalnum(before) ||
         (absl::ascii_islower(before) && name[name.size() - 2] == 'I');
}

}  // namespace

std::string NameKey(absl::string_view name) {
  std::string key = absl::AsciiStrToLower(name);
  std::erase_if(key, [](char c) { return absl::ascii_isspace(c) || c == '-' || c == '_'; });
  return key;
}

std::vector<size_t> ColumnsNamed(const RawTable& table, absl::string_view name) {
  const std::string valid = ValidUtf8(name);
  const std::string key = NameKey(valid);
  std::vector<size_t> exact;
  std::vector<size_t> loose;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].name == valid) exact.push_back(i);
    if (NameKey(table.columns[i].name) == key) loose.push_back(i);
  }
  return exact.empty() ? loose : exact;
}

std::string ColumnChoices(const RawTable& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const RawColumn& column : table.columns) names.push_back(column.name);
  return absl::StrCat("the columns are ", QuotedList(names));
}

bool IsDefectName(absl::string_view name) {
  // A release may follow, as in Faulty6_1.
  name = name.substr(0, name.find_last_not_of("0123456789._? ") + 1);
  return IsSpelled(
      name, {"is", "has", "contains", "number", "num", "nr", "n", "of", "#", "total", "real"},
      {"buggy", "bug", "defective", "defect", "faulty", "fault", "problem"},
      {"status", "s", "count", "cnt", "number", "num", "prone", "flag", "label"});
}

bool IsLabelName(absl::string_view name) {
  return IsSpelled(name, {}, {"label", "class", "target", "outcome"}, {"label"});
}

bool IsModuleName(absl::string_view name) {
  return IsSpelled(name, {"full", "qualified", "long", "source"},
                   {"module", "file", "path", "class", "function", "method", "name"},
                   {"name", "path"});
}

bool IsIdName(absl::string_view name) {
  // "Unnamed: 0" and "name.1" are what pandas makes of an index and of a second "name".
  return EndsWithId(name) ||
         IsSpelled(name, {"module", "file", "class", "row"}, {"id", "name", "index", "key"},
                   {".1"}) ||
         IsSpelled(name, {}, {"module", "row", "#", "no.", "nr", "unnamed:"}, {"0", "number"});
}

bool IsOriginName(absl::string_view name) {
  return IsSpelled(name, {}, {"version", "release", "project", "date", "timestamp"},
                   {"name", "number", "no", "date"});
}

bool IsTotalsName(absl::string_view name) {
  return IsSpelled(name, {"grand"}, {"total", "sum", "average", "mean"}, {"s", ":"});
}

}  // namespace faultgrid
