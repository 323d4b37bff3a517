#include "client/grid/print.h"

#include <iostream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/terminal.h"
#include "client/grid/export.h"
#include "client/grid/json.h"
#include "client/grid/notes.h"
#include "client/grid/sheets.h"
#include "client/grid/summary.h"
#include "client/recommend/meta_bases.h"

namespace faultgrid {
namespace {

constexpr size_t kMaxNoteLines = 12;

void SayMetaFeatureNotes(const v1::MetaBase& base) {
  TableNotes notes;
  for (const v1::MetaBaseRow& row : base.rows()) {
    for (const v1::MetaFeature& feature : row.meta_features().values()) {
      if (feature.note().empty()) continue;
      notes.Add(row.table().name(),
                absl::StrCat("meta-feature ", feature.name(), ": ", feature.note()));
    }
  }
  const std::vector<std::string> lines = notes.Lines();
  if (lines.size() > kMaxNoteLines && base.rows_size() > 1) {
    Say("Some meta-features needed a fallback or a sample; `--format json` says which and why.");
    return;
  }
  for (const std::string& line : lines) Say(line);
}

absl::Status Keep(Client& client, const v1::JobAnswer& answer, const AnswerOutput& output) {
  if (output.export_folder) {
    RETURN_IF_ERROR(ExportGrid(client, answer, *output.export_folder));
    Say("Exported to " + output.export_folder->string());
  }
  if (!output.save) return absl::OkStatus();
  return SaveMetaBase(client, *output.save, answer.grid().meta_base(), output.extend);
}

}  // namespace

absl::Status PrintGrid(Client& client, const v1::JobAnswer& answer, const AnswerOutput& output) {
  const v1::MetaBase& base = answer.grid().meta_base();
  SayMetaFeatureNotes(base);
  // First, since a reader such as `head` may end the program before all is printed.
  absl::Status kept = Keep(client, answer, output);
  switch (output.format) {
    case SheetFormat::kTable:
      WriteSummary(answer.grid(), std::cout);
      break;
    case SheetFormat::kJson:
      WriteGridJson(answer, std::cout);
      break;
    case SheetFormat::kArff:
      WriteSheet(MetaBaseSheet(base), output.format, std::cout);
      break;
    case SheetFormat::kCsv:
    case SheetFormat::kTsv:
    case SheetFormat::kMarkdown:
      WriteSheet(CellSheet(base), output.format, std::cout);
      break;
  }
  return kept;
}

}  // namespace faultgrid
