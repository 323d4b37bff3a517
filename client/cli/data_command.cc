#include <iostream>

#include "absl/strings/str_cat.h"
#include "base/wording.h"
#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "sources/defect_tables.h"

namespace faultgrid {

void Define(Options options, FetchDataCommand& command) {
  options.Text("FOLDER", "", command.folder, "Where to put them (defects)");
  options.List("--only", "NAMES", command.only, "Just these tables");
  options.Text("--mirror", "URL", command.mirror, "A server with the same paths");
}

absl::Status Run(const FetchDataCommand& command) {
  ProgressBar bar;
  size_t downloaded = 0;
  size_t present = 0;
  FetchOptions options = {.folder = command.folder, .only = command.only};
  if (command.mirror) options.mirror = *command.mirror;
  options.progress = [&](const FetchProgress& progress) {
    if (progress.outcome.ok()) {
      ++(*progress.outcome == DownloadOutcome::kDownloaded ? downloaded : present);
    }
    bar.Draw(static_cast<double>(progress.done) / static_cast<double>(progress.total),
             progress.name);
  };
  const absl::Status status = FetchDefectTables(options);
  bar.Wipe();
  if (downloaded + present > 0) {
    std::cout << DefectTablesCredits() << '\n' << std::flush;
    Say(absl::StrCat("Downloaded ", Counted(downloaded, "table"), ", and ", present,
                     " were already there. Next: faultgrid grid ", command.folder.string()));
  }
  return status;
}

}  // namespace faultgrid
