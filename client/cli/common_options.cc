#include "client/cli/common_options.h"

#include <cstdlib>
#include <string>
#include <vector>

namespace faultgrid {
namespace {

using Path = std::filesystem::path;

std::optional<Path> PathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::nullopt : std::optional<Path>(value);
}

Path DefaultStore() {
  const Path home = PathFromEnvironment("HOME").value_or(".");
  const Path data = PathFromEnvironment("XDG_DATA_HOME").value_or(home / ".local" / "share");
  return std::filesystem::absolute(
      PathFromEnvironment("FAULTGRID_STORE").value_or(data / "faultgrid"));
}

constexpr char kStoreHelp[] =
    "The folder that keeps results (FAULTGRID_STORE, or ~/.local/share/faultgrid)";

}  // namespace

void AddStore(Options options, Path& store) {
  store = DefaultStore();
  options.Path("--store", store, kStoreHelp);
}

void AddEndpoint(Options options, Endpoint& endpoint) {
  endpoint = {.store = DefaultStore(), .access_file = PathFromEnvironment("FAULTGRID_ACCESS")};
  // A typed store goes before the environment's access file. A typed access file, which is read
  // later, goes before both.
  const auto take_store = [&endpoint](const std::string& text) {
    if (!text.empty()) endpoint = {.store = std::filesystem::absolute(text)};
    return !text.empty();
  };
  options.Value("--store", "PATH", "a path", take_store, kStoreHelp);
  options.Path("--access", endpoint.access_file,
               "Use the coordinator that wrote this file (FAULTGRID_ACCESS)");
}

void AddFormat(Options options, AnswerOutput& output, Sarif sarif) {
  // In the order of SheetFormat.
  std::vector<std::string> words = {"table", "csv", "tsv", "json", "arff", "markdown"};
  const auto choose = [&output, sheet_formats = words.size()](size_t place) {
    output.sarif = place == sheet_formats;
    if (!output.sarif) output.format = static_cast<SheetFormat>(place);
  };
  if (sarif == Sarif::kYes) words.emplace_back("sarif");
  options.Word("--format", words, choose, "How to print the result (table)");
}

void AddTop(Options options, AnswerOutput& output, const std::string& help) {
  options.Number("--top", output.top, 0, UINT32_MAX, help);
}

void AddSeed(Options options, uint64_t& seed, const std::string& help) {
  options.Number("--seed", seed, 0, UINT64_MAX, help);
}

void AddJobOptions(Options options, JobOptions& job, Sarif sarif) {
  AddFormat(options, job.output, sarif);
  options.Flag("--detach", job.detach, "Print the job's id and leave it running");
  options.Number("--threads", job.threads, 1, kMaxThreads, "Local workers (one for each CPU)");
  AddEndpoint(options, job.endpoint);
}

void AddDetails(Options options, AnswerOutput& output) {
  options.Flag("--details", output.details, "Print a study's single cases in place of their means");
}

void AddStudyOptions(Options options, JobOptions& job) {
  AddDetails(options, job.output);
  AddJobOptions(options, job);
}

void AddTableOptions(Options options, TableOptions& tables) {
  options.Text("--label", "COLUMN", tables.label, "The column that says which rows are defective");
  options.Text("--positive", "VALUE", tables.positive, "The label's value for defective, or '>0'");
  options.Text("--module", "COLUMN", tables.module, "The column that names the modules");
  options.List("--ignore", "COLUMNS", tables.ignore, "Leave these out");
  options.List("--keep", "COLUMNS", tables.keep,
               "Use these, though they look like an id or the label");
}

}  // namespace faultgrid
