#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/grid/command.h"
#include "examples/synthetic_tables.h"
#include "system/files.h"

namespace faultgrid {

void Define(Options options, DemoCommand& command) {
  options.Path("--save", command.save_folder, "Also write the examples to this folder");
  AddJobOptions(options, command.job);
  AddExport(options, command.job.output).Excludes("--detach");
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
