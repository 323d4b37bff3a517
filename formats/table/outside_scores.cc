#include "formats/table/outside_scores.h"

#include <map>
#include <set>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/table/column_names.h"
#include "formats/table/column_values.h"
#include "formats/table/table_file.h"
#include "formats/text/input.h"

namespace faultgrid {

absl::StatusOr<std::vector<OutsideScore>> ReadOutsideScores(absl::string_view bytes,
                                                            const std::string& file_name) {
  ASSIGN_OR_RETURN(RawTable raw, ReadRawTable(bytes, file_name));
  std::vector<size_t> places;
  for (const char* name : {"table", "learner", "auc", "balance"}) {
    const std::vector<size_t> named = ColumnsNamed(raw, name);
    if (named.size() != 1) {
      return raw.HeaderError(absl::StrCat("the scores need one column ", Quoted(name)),
                             "give them the columns table, learner, auc and balance");
    }
    places.push_back(named.front());
  }
  const std::vector<std::string> tables = TextsOf(raw.columns[places[0]]);
  std::vector<std::string> learners = TextsOf(raw.columns[places[1]]);
  std::map<std::string, std::string> spellings;
  for (std::string& name : learners)
    name = spellings.try_emplace(absl::AsciiStrToLower(name), name).first->second;
  const std::span<const size_t> numeric = std::span(places).subspan(2);
  for (const size_t place : numeric) raw.columns[place].type = DeclaredType::kNumeric;
  ASSIGN_OR_RETURN(const std::vector<Column> numbers, TakeValues(raw, numeric));

  std::vector<OutsideScore> scores;
  std::set<std::pair<std::string, std::string>> seen;
  for (size_t row = 0; row < tables.size(); ++row) {
    const OutsideScore& score =
        scores.emplace_back(OutsideScore{tables[row], learners[row], numbers[0].values[row],
                                         numbers[1].values[row], raw.lines[row]});
    if (score.table.empty() || score.learner.empty()) {
      return InputError(file_name, score.line, "the row lacks its table or its learner",
                        "name both");
    }
    if (!(score.auc >= 0 && score.auc <= 1 && score.balance >= 0 && score.balance <= 1)) {
      return InputError(file_name, score.line, "a score is missing or out of range",
                        "give auc and balance as numbers from 0 to 1");
    }
    if (!seen.emplace(score.table, score.learner).second) {
      return InputError(
          file_name, score.line,
          absl::StrCat(Quoted(score.learner), " has a second score on ", Quoted(score.table)),
          "keep one row, such as their mean");
    }
  }
  return scores;
}

}  // namespace faultgrid
