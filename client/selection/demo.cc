#include <utility>

#include "absl/strings/str_cat.h"
#include "catalog/csv.h"
#include "client/cli/terminal.h"
#include "client/selection/updates.h"
#include "examples/example_catalog.h"
#include "system/files.h"

namespace faultgrid {

absl::Status ShowTestSelection(const JobOptions& job,
                               const std::optional<std::filesystem::path>& save_folder) {
  v1::UpdateCatalogRequest request;
  for (const auto& file : {std::pair("bugs.csv", ExampleBugs()),
                           {"tests.csv", ExampleTests()},
                           {"links.csv", ExampleLinks()}}) {
    RETURN_IF_ERROR(
        ReadCatalogFile(file.second, file.first, std::nullopt, *request.mutable_content())
            .status());
    if (!save_folder) continue;
    RETURN_IF_ERROR(MakeFolder(*save_folder / "catalog"));
    RETURN_IF_ERROR(WriteFile(*save_folder / "catalog" / file.first,
                              [&](std::ostream& out) { out << file.second; }));
  }
  Say("The example catalog is made up: its bugs and tests are of a photo app that does not exist.");
  const CatalogOptions catalog{.name = "faultgrid-example", .job = job};
  RETURN_IF_ERROR(RunUpdate(std::move(request), {.downloads = Downloads::kForbidden}, catalog));

  SuggestTestsCommand suggest{
      .report = {.text = "Large video never finishes uploading on a bad connection"},
      .catalog = catalog};
  suggest.catalog.job.output.top = 5;
  Say("");
  Say("New report: " + *suggest.report.text);
  return Run(suggest);
}

}  // namespace faultgrid
