#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/run_job.h"
#include "client/cli/terminal.h"
#include "client/grid/notes.h"
#include "client/grid/request.h"
#include "examples/synthetic_tables.h"
#include "system/files.h"

namespace faultgrid {
namespace {

absl::Status RunGrid(const std::vector<TableSource>& tables, const GridOptions& grid,
                     const JobOptions& job) {
  ASSIGN_OR_RETURN(const GridRequest request, MakeGridRequest(tables, grid));
  const v1::GridSpec& spec = request.spec.grid();
  if (tables.size() == 1 && spec.tables().empty()) {
    return absl::InvalidArgumentError(spec.unreadable_tables(0));
  }
  // Otherwise they come with the answer.
  if (spec.tables().empty() || job.detach) {
    for (const std::string& error : spec.unreadable_tables()) Say(error);
  }
  if (spec.tables().empty()) return absl::InvalidArgumentError("no table could be read");

  TableNotes notes;
  for (const v1::TableInfo& table : spec.tables()) {
    for (const std::string& note : table.notes()) notes.Add(table.name(), note);
  }
  for (const std::string& line : notes.Lines()) Say(line);
  return RunJob(request.spec, request.blobs, job);
}

}  // namespace

absl::Status Run(const GridCommand& command) {
  ASSIGN_OR_RETURN(const auto tables, FindTables(command.paths, command.tables));
  return RunGrid(tables, command.grid, command.job);
}

absl::Status Run(const DemoCommand& command) {
  const std::vector<SyntheticTable> examples = MakeSyntheticTables();
  if (command.save_folder) RETURN_IF_ERROR(MakeFolder(*command.save_folder));
  std::vector<TableSource> tables;
  for (const SyntheticTable& example : examples) {
    const std::string file = example.name + ".csv";
    tables.push_back({example.name, example.name,
                      [&example, file] { return ReadDefectTable(example.csv, file, {}); }});
    if (!command.save_folder) continue;
    RETURN_IF_ERROR(
        WriteFile(*command.save_folder / file, [&](std::ostream& out) { out << example.csv; }));
  }
  Say(absl::StrCat("These ", examples.size(),
                   " tables are synthetic: their scores say nothing about real projects."));
  RETURN_IF_ERROR(RunGrid(tables, {}, command.job));
  Say("");
  Say("Next: `faultgrid grid TABLE` on a table of your own, or `faultgrid data fetch` for 115 real "
      "ones.");
  return absl::OkStatus();
}

}  // namespace faultgrid
