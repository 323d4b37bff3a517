#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "client/cli/options.h"
#include "formats/output/sheet.h"
#include "formats/table/table_options.h"
#include "protocol/endpoint.h"

// The options that several commands share.

namespace faultgrid {

inline constexpr int kMaxThreads = 1024;

// How a job's answer is shown. Each kind of job uses the parts that fit it.
struct AnswerOutput {
  SheetFormat format = SheetFormat::kTable;
  // In place of `format`.
  bool sarif = false;
  // How much of a ranking to show; 0 for all. Unset for the job's own default.
  std::optional<size_t> top;
  // Where to write everything that others need to check or extend it.
  std::optional<std::filesystem::path> export_folder;
  // Where to save a grid's meta-base or a prediction's model, and the meta-base to add the first
  // to.
  std::optional<std::string> save;
  std::optional<std::string> extend;
  // Show a study's single cases in place of their means.
  bool details = false;
  // Where to find the source lines of a ranking.
  std::optional<std::filesystem::path> source_root;
};

// How a job is run.
struct JobOptions {
  Endpoint endpoint;
  std::optional<int> threads;
  // Print the job's id and leave it running.
  bool detach = false;
  AnswerOutput output;
};

// Whether a command's answer is a ranking of places in code, which SARIF can hold.
enum class Sarif { kNo, kYes };

void AddStore(Options options, std::filesystem::path& store);
// --store and --access.
void AddEndpoint(Options options, Endpoint& endpoint);
void AddFormat(Options options, AnswerOutput& output, Sarif sarif = Sarif::kNo);
// `help` names what is ranked, and the default.
void AddTop(Options options, AnswerOutput& output, const std::string& help);
void AddSeed(Options options, uint64_t& seed, const std::string& help);
// --format, --detach, --threads and the endpoint.
void AddJobOptions(Options options, JobOptions& job, Sarif sarif = Sarif::kNo);
void AddDetails(Options options, AnswerOutput& output);
// The job's options and --details.
void AddStudyOptions(Options options, JobOptions& job);
void AddTableOptions(Options options, TableOptions& tables);

}  // namespace faultgrid
