#include "formats/table/arff.h"

#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/table/arff_lexer.h"
#include "formats/text/input.h"
#include "formats/text/number.h"

namespace faultgrid {
namespace {

using Kind = ArffToken::Kind;

bool IsKeyword(const ArffToken& token, absl::string_view keyword) {
  return token.kind == Kind::kWord && absl::EqualsIgnoreCase(token.text, keyword);
}

// Only a bare ? is missing.
absl::string_view CellOf(const ArffToken& token) {
  return token.kind == Kind::kWord && token.text == "?" ? "" : token.text;
}

class ArffReader {
 public:
  ArffReader(absl::string_view text, const std::string& file_name)
      : lexer_(text), table_{.file_name = file_name, .decimal_point_is_usual = true} {}

  absl::StatusOr<RawTable> Read() && {
    RETURN_IF_ERROR(ReadHeader());
    while (lexer_.NextLine()) RETURN_IF_ERROR(ReadRow());
    RETURN_IF_ERROR(CheckCategories());
    return std::move(table_);
  }

 private:
  absl::Status Error(absl::string_view problem, absl::string_view remedy) const {
    return InputError(table_.file_name, lexer_.line(), problem, remedy);
  }

  absl::Status ReadHeader() {
    while (lexer_.NextLine()) {
      const ArffToken keyword = lexer_.Next();
      if (IsKeyword(keyword, "@attribute")) {
        if (table_.columns.empty()) table_.header_line = lexer_.line();
        RETURN_IF_ERROR(ReadAttribute());
      } else if (IsKeyword(keyword, "@data") && !table_.columns.empty()) {
        // WEKA lets the first row share this line.
        return ReadRow();
      } else if (!IsKeyword(keyword, "@relation")) {
        return Error(absl::StrCat("did not expect ", Quoted(keyword.text)),
                     "an ARFF file has @relation, then @attribute lines, then @data and the rows");
      }
    }
    return Error("the file ends before @data", "add @data and the rows");
  }

  absl::Status ReadAttribute() {
    const ArffToken name = lexer_.Next();
    const ArffToken type = lexer_.Next();
    RawColumn column{.name = std::string(name.text)};
    if (!name.is_value()) return Error("the attribute has no name", "write @attribute NAME TYPE");
    if (type.kind == Kind::kOpenBrace) {
      column.type = DeclaredType::kNominal;
      ASSIGN_OR_RETURN(column.categories, ReadCategories());
    } else if (IsKeyword(type, "numeric") || IsKeyword(type, "real") ||
               IsKeyword(type, "integer")) {
      column.type = DeclaredType::kNumeric;
    } else if (IsKeyword(type, "string")) {
      column.type = DeclaredType::kText;
    } else if (IsKeyword(type, "date")) {
      column.type = DeclaredType::kDate;
    } else {
      return Error(absl::StrCat("cannot read the type ", Quoted(type.text), " of attribute ",
                                Quoted(name.text)),
                   "use numeric, string, date or {a,b}, and put quotes around a name with spaces");
    }
    ArffToken token = lexer_.Next();
    while (token.is_value()) token = lexer_.Next();  // A date's pattern, or a range.
    RETURN_IF_ERROR(FinishLine(token));
    return table_.AddColumn(std::move(column), lexer_.line());
  }

  absl::StatusOr<std::vector<std::string>> ReadCategories() {
    std::vector<std::string> categories;
    for (ArffToken token = lexer_.Next(); token.kind != Kind::kCloseBrace; token = lexer_.Next()) {
      if (!token.is_value() || categories.size() == kMaxRows) {
        return Error("the list of values does not end",
                     "close each quote, and end the list with }");
      }
      categories.emplace_back(token.text);
    }
    return categories;
  }

  absl::Status ReadRow() {
    cells_.clear();
    ArffToken token = lexer_.Next();
    if (token.kind == Kind::kLineEnd) return absl::OkStatus();
    if (token.kind == Kind::kOpenBrace) {
      RETURN_IF_ERROR(ReadSparseCells());
      token = lexer_.Next();
    }
    const size_t columns = table_.columns.size();
    size_t values = cells_.size();
    for (; token.is_value(); token = lexer_.Next()) {
      if (++values <= columns) cells_.push_back(CellOf(token));
    }
    RETURN_IF_ERROR(FinishLine(token));
    if (values != columns) {
      return Error(absl::StrCat("the row has ", Counted(values, "value"), " for ",
                                Counted(columns, "attribute")),
                   "write ? for a missing value, and put quotes around one with spaces or commas");
    }
    return table_.AddRow(cells_, lexer_.line());
  }

  // "{index value, ...}", where an omitted value is 0 or the first category.
  absl::Status ReadSparseCells() {
    for (const RawColumn& column : table_.columns) {
      const absl::string_view zero = column.type == DeclaredType::kNumeric ? "0" : "";
      cells_.push_back(column.categories.empty() ? zero : column.categories[0]);
    }
    size_t lowest = 0;
    for (ArffToken token = lexer_.Next(); token.kind != Kind::kCloseBrace; token = lexer_.Next()) {
      const ArffToken value = lexer_.Next();
      size_t index = 0;
      if (!absl::SimpleAtoi(token.text, &index) || index < lowest || index >= cells_.size() ||
          !value.is_value()) {
        return Error(
            "cannot read the sparse row",
            absl::StrCat("write {index value, ...} with indexes that rise from 0 to at most ",
                         cells_.size() - 1));
      }
      cells_[index] = CellOf(value);
      lowest = index + 1;
    }
    for (const absl::string_view cell : cells_) sparse_bytes_ += cell.size();
    if (sparse_bytes_ <= kMaxFileBytes) return absl::OkStatus();
    return Error("written in full, the rows pass the limit of 1 GiB", "use a sample of the rows");
  }

  // `token` follows a line's values. Only the weight that changes nothing may stand there.
  absl::Status FinishLine(ArffToken token) {
    if (token.kind == Kind::kOpenBrace) {
      if (ParseNumber(lexer_.Next().text, DecimalMark::kPoint) != 1.0 ||
          lexer_.Next().kind != Kind::kCloseBrace) {
        return Error("weights are not supported", "remove the {...} at the end of the line");
      }
      token = lexer_.Next();
    }
    if (token.kind == Kind::kLineEnd) return absl::OkStatus();
    return Error("the line has a stray quote or brace", "put quotes around a value that holds one");
  }

  absl::Status CheckCategories() const {
    for (size_t i = 0; i < table_.columns.size(); ++i) {
      const RawColumn& column = table_.columns[i];
      if (column.type != DeclaredType::kNominal) continue;
      const absl::flat_hash_set<absl::string_view> declared(column.categories.begin(),
                                                            column.categories.end());
      for (size_t row = 0; row < table_.rows(); ++row) {
        if (column.IsMissing(row) || declared.contains(column.cells[row])) continue;
        return table_.CellError(i, row,
                                absl::StrCat("is not one of ", QuotedList(column.categories)),
                                "correct it, or add it to the @attribute line");
      }
    }
    return absl::OkStatus();
  }

  ArffLexer lexer_;
  RawTable table_;
  // The current row.
  std::vector<absl::string_view> cells_;
  // What the sparse rows so far would take if they omitted nothing.
  size_t sparse_bytes_ = 0;
};

}  // namespace

bool IsArff(absl::string_view text) {
  ArffLexer lexer(text);
  if (!lexer.NextLine()) return false;
  const ArffToken first = lexer.Next();
  return IsKeyword(first, "@relation") || IsKeyword(first, "@attribute");
}

absl::StatusOr<RawTable> ReadArff(absl::string_view text, const std::string& file_name) {
  return ArffReader(text, file_name).Read();
}

}  // namespace faultgrid
