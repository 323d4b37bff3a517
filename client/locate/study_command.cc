#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "base/status_macros.h"
#include "client/cli/run_job.h"
#include "client/locate/commands.h"
#include "client/locate/upload.h"
#include "engine/localization/methods.h"
#include "formats/text/utf8.h"
#include "sources/coverage/benchmark_cases.h"
#include "system/process.h"

namespace faultgrid {
namespace {

// What one folder or archive gave.
struct Part {
  absl::Status status;
  std::vector<v1::LocateStudySpec::Case> cases;
  Blobs blobs;
};

// By the extension of the file of its first fault.
std::string LanguageOf(const BenchmarkCase& one) {
  const std::filesystem::path file = one.run.locations[one.faults[0].items[0]].file;
  return file.has_extension() ? ValidUtf8(file.extension().string().substr(1)) : "other";
}

void AddCase(BenchmarkCase one, bool for_networks, Part& part) {
  v1::LocateStudySpec::Case& message = part.cases.emplace_back();
  message.set_program(ValidUtf8(one.program));
  message.set_name(ValidUtf8(one.name));
  message.set_language(LanguageOf(one));
  for (size_t i = 0; i < one.faults.size(); ++i) {
    v1::KnownFault& fault = *message.add_faults();
    fault.mutable_locations()->Add(one.faults[i].items.begin(), one.faults[i].items.end());
    fault.mutable_failures()->Add(one.triggers[i].begin(), one.triggers[i].end());
  }
  *message.mutable_run() = PackRun(std::move(one.run), for_networks, part.blobs);
}

std::vector<Part> ReadParts(const std::vector<std::filesystem::path>& paths, bool for_networks,
                            int threads) {
  std::vector<Part> parts(paths.size());
  std::atomic<size_t> next = 0;
  const auto read = [&] {
    for (size_t i = next++; i < paths.size(); i = next++) {
      parts[i].status = ReadBenchmarkPart(
          paths[i], [&](BenchmarkCase one) { AddCase(std::move(one), for_networks, parts[i]); });
    }
  };
  std::vector<std::jthread> helpers(threads - 1);
  for (std::jthread& helper : helpers) helper = std::jthread(read);
  read();
  helpers.clear();
  return parts;
}

}  // namespace

void Define(Options options, LocateStudyCommand& command) {
  options.Arguments("PATH", command.paths, "Folders program/case/, or tar archives of them")
      .Required();
  options.List("--method", "NAMES", command.methods, "The methods to compare (all)");
  options.Flag("--built-in", command.built_in_weights,
               "Give auto its built-in weights, and fit none to the other programs");
  AddStudyOptions(options, command.job);
  options.Footer("Example:\n  faultgrid study locate spectra/ --method auto,flitsr-multi,ochiai");
}

absl::Status Run(const LocateStudyCommand& command) {
  v1::JobSpec job;
  v1::LocateStudySpec& spec = *job.mutable_locate_study();
  spec.set_built_in_weights(command.built_in_weights);
  std::vector<std::string> names = command.methods;
  for (const LocatorMethod& method : LocatorMethods()) {
    if (command.methods.empty()) names.emplace_back(method.name);
  }
  bool for_networks = false;
  for (const std::string& name : names) {
    ASSIGN_OR_RETURN(const LocatorMethod* method, FindLocatorMethod(name));
    spec.add_methods(method->name);
    for_networks |= method->is_network;
  }

  ASSIGN_OR_RETURN(const auto paths, FindBenchmarkParts(command.paths));
  Blobs blobs;
  for (Part& part : ReadParts(paths, for_networks, command.job.threads.value_or(UsableCpus()))) {
    RETURN_IF_ERROR(part.status);
    blobs.merge(part.blobs);
    for (v1::LocateStudySpec::Case& one : part.cases) *spec.add_cases() = std::move(one);
  }
  return RunJob(job, blobs, command.job);
}

}  // namespace faultgrid
