#include "client/cli/parse.h"

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <map>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/version.h"
#include "engine/learners/catalog.h"
#include "protocol/limits.h"

namespace faultgrid {
namespace {

using Path = std::filesystem::path;

constexpr int kMaxThreads = 1024;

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

// An option whose value `read` takes, or refuses with an empty result.
template <typename Target, typename Reader>
CLI::Option* AddOption(CLI::App& app, const std::string& name, Target& target, Reader read,
                       const std::string& expected, const std::string& help) {
  const auto take = [&target, read, name, expected](const std::string& text) {
    const auto value = read(text);
    if (!value)
      throw CLI::ValidationError(absl::StrCat(name, " takes ", expected, ", not '", text, "'"));
    target = *value;
  };
  return app.add_option_function<std::string>(name, take, help);
}

template <typename Target>
CLI::Option* AddNumber(CLI::App& app, const std::string& name, Target& target, uint64_t min,
                       uint64_t max, const std::string& help) {
  const auto read = [=](const std::string& text) {
    uint64_t value = 0;
    const bool valid = absl::SimpleAtoi(text, &value) && value >= min && value <= max;
    return valid ? std::optional(value) : std::nullopt;
  };
  const std::string expected =
      max == UINT64_MAX ? "a whole number" : absl::StrCat("a whole number from ", min, " to ", max);
  return AddOption(app, name, target, read, expected, help)->type_name("N");
}

template <typename Target>
CLI::Option* AddPath(CLI::App& app, const std::string& name, Target& target,
                     const std::string& help) {
  const auto read = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(std::filesystem::absolute(text));
  };
  return AddOption(app, name, target, read, "a path", help)->type_name("PATH");
}

template <typename Target>
CLI::Option* AddChoice(CLI::App& app, const std::string& name, Target& target,
                       const std::vector<std::pair<std::string, Target>>& choices,
                       const std::string& help) {
  const auto read = [choices](const std::string& text) -> std::optional<Target> {
    for (const auto& [word, value] : choices) {
      if (word == absl::AsciiStrToLower(text)) return value;
    }
    return std::nullopt;
  };
  const std::string words =
      absl::StrJoin(choices, "|", [](std::string* out, const auto& one) { *out += one.first; });
  return AddOption(app, name, target, read, words, help)->type_name(words);
}

void AddDuration(CLI::App& app, const std::string& name, absl::Duration& target,
                 const std::string& help) {
  const auto read = [](const std::string& text) {
    absl::Duration value;
    const bool valid = absl::ParseDuration(text, &value) && value > absl::ZeroDuration();
    return valid ? std::optional(value) : std::nullopt;
  };
  AddOption(app, name, target, read, "a time such as 90s, 20m or 2h",
            absl::StrCat(help, " (", absl::FormatDuration(target), ")"))
      ->type_name("TIME");
}

CLI::Option* AddStore(CLI::App& app, Path& store) {
  store = DefaultStore();
  return AddPath(app, "--store", store,
                 "The folder that keeps results (FAULTGRID_STORE, or ~/.local/share/faultgrid)");
}

void AddEndpoint(CLI::App& app, Endpoint& endpoint) {
  CLI::Option* store = AddStore(app, endpoint.store);
  CLI::Option* access = AddPath(app, "--access", endpoint.access_file,
                                "Use the coordinator that wrote this file (FAULTGRID_ACCESS)");
  // What is typed goes before what is in the environment.
  app.parse_complete_callback([&endpoint, store, access] {
    if (store->empty() && access->empty())
      endpoint.access_file = PathFromEnvironment("FAULTGRID_ACCESS");
  });
}

void AddFormat(CLI::App& app, SheetFormat& format) {
  AddChoice<SheetFormat>(app, "--format", format,
                         {{"table", SheetFormat::kTable},
                          {"csv", SheetFormat::kCsv},
                          {"tsv", SheetFormat::kTsv},
                          {"json", SheetFormat::kJson},
                          {"arff", SheetFormat::kArff}},
                         "How to print the result (table)");
}

CLI::Option* AddExport(CLI::App& app, AnswerOutput& output) {
  return AddPath(
      app, "--export", output.export_folder,
      "Also write the meta-base, folds, out-of-fold risks, seeds and versions to this folder");
}

void AddJobOptions(CLI::App& app, JobOptions& job) {
  AddFormat(app, job.output.format);
  app.add_flag("--detach", job.detach, "Print the job's id and leave it running");
  AddNumber(app, "--threads", job.threads, 1, kMaxThreads, "Local workers (one for each CPU)");
  AddEndpoint(app, job.endpoint);
}

void AddTableOptions(CLI::App& app, TableOptions& tables) {
  const auto add_columns = [&](const char* name, auto& columns, const char* help) {
    app.add_option(name, columns, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("COLUMNS");
  };
  app.add_option("--label", tables.label, "The column that says which rows are defective")
      ->type_name("COLUMN");
  app.add_option("--positive", tables.positive, "The label's value for defective, or '>0'")
      ->type_name("VALUE");
  app.add_option("--module", tables.module, "The column that names the modules")
      ->type_name("COLUMN");
  add_columns("--ignore", tables.ignore, "Leave these out");
  add_columns("--keep", tables.keep, "Use these, though they look like an id or the label");
}

void AddPoolOptions(CLI::App& app, PoolOptions& pool, int min_threads) {
  AddNumber(app, "--threads", pool.threads, min_threads, kMaxThreads,
            "Worker processes on this machine (one for each CPU)");
  AddDuration(app, "--task-time", pool.task_time, "Fail a task that runs longer");
  app.add_option("--task-memory", pool.task_memory_bytes, "Fail a task that needs more (8G)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->type_name("SIZE");
}

std::string LearnerHelp() {
  std::string help = "Learners, and their parameters with defaults:\n";
  for (const LearnerKind& kind : LearnerKinds()) {
    absl::StrAppendFormat(&help, "  %-5s%s\n", kind.name, kind.title);
    for (const Parameter& parameter : kind.parameters) {
      absl::StrAppendFormat(&help, "         %-18s%s\n",
                            absl::StrCat(parameter.name, "=", parameter.default_value),
                            parameter.meaning);
    }
  }
  return help;
}

void Define(CLI::App& app, GridCommand& command) {
  app.add_option("PATH", command.paths, "CSV, TSV or ARFF tables, or folders of them")
      ->required()
      ->type_name("");
  GridOptions& grid = command.grid;
  app.add_option("--learners", grid.learners, "Such as rf:trees=500,nb (all)")->type_name("LIST");
  app.add_option("--folds", grid.folds, "grouped or dealt, a count, or both (grouped:10)")
      ->type_name("RULE:N");
  AddNumber(app, "--repeats", grid.repeats, 1, kMaxRepeats, "Cross-validations to average (1)");
  AddNumber(app, "--seed", grid.seed, 0, UINT64_MAX, "Seeds the folds and the learners (1)");
  app.add_flag("--no-meta-features", grid.skip_meta_features, "Compute the scores only");
  AddTableOptions(app, command.tables);
  AddJobOptions(app, command.job);
  AddExport(app, command.job.output)->excludes("--detach");
  app.footer(LearnerHelp() +
             "\nExamples:\n"
             "  faultgrid grid metrics.csv\n"
             "  faultgrid grid defects/ --learners rf:trees=500,nb --repeats 5 --format tsv\n"
             "  faultgrid grid defects/ --export results/");
}

void Define(CLI::App& app, DemoCommand& command) {
  AddPath(app, "--save", command.save_folder, "Also write the example tables to this folder");
  AddJobOptions(app, command.job);
  AddExport(app, command.job.output)->excludes("--detach");
}

void Define(CLI::App& app, JobsCommand& command) {
  using Action = JobsCommand::Action;
  AddNumber(app, "--top", command.top, 0, UINT64_MAX, "How many jobs to list, or 0 for all (20)");
  AddFormat(app, command.output.format);
  AddEndpoint(app, command.endpoint);
  app.require_subcommand(0, 1);
  const auto add_action = [&](const char* name, Action action, const char* help) {
    CLI::App* subcommand = app.add_subcommand(name, help)->fallthrough();
    AddNumber(*subcommand, "ID", command.id, 0, UINT64_MAX, "The job's id")->required();
    subcommand->footer("It also takes --format, --store and --access, like `faultgrid jobs`.");
    return subcommand->callback([&command, action] { command.action = action; });
  };
  add_action("show", Action::kShow, "Describe a job, and say why it waits");
  add_action("watch", Action::kWatch, "Follow a job until it ends, and print its answer");
  add_action("cancel", Action::kCancel, "End a job and keep its finished results");
  AddExport(*add_action("results", Action::kResults, "Print a job's answer, as far as it has one"),
            command.output);
  add_action("delete", Action::kDelete, "Forget a job that has ended");
}

void Define(CLI::App& app, StatusCommand& command) {
  AddFormat(app, command.format);
  AddEndpoint(app, command.endpoint);
}

void Define(CLI::App& app, StopCommand& command) { AddEndpoint(app, command.endpoint); }

void Define(CLI::App& app, FetchDataCommand& command) {
  app.add_option("FOLDER", command.folder, "Where to put them (defects)")->type_name("");
  app.add_option("--only", command.only, "Just these tables")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAMES");
  app.add_option("--mirror", command.mirror, "A server with the same paths")->type_name("URL");
}

void Define(CLI::App& app, ServeCommand& command) {
  AddStore(app, command.store);
  app.add_option("--listen", command.listen, "Such as 0.0.0.0:7421 (loopback, a free port)")
      ->type_name("HOST:PORT");
  AddPath(app, "--access", command.access_file,
          "Where to write the access file (access.json in the store)");
  AddPoolOptions(app, command.pool, /*min_threads=*/0);
  app.add_flag("--on-demand", command.on_demand)->group("");
}

void Define(CLI::App& app, WorkerCommand& command) {
  using Role = WorkerCommand::Role;
  AddEndpoint(app, command.endpoint);
  AddPoolOptions(app, command.pool, /*min_threads=*/1);
  AddDuration(app, "--patience", command.pool.patience, "Exit after so long without a coordinator");
  AddChoice<Role>(app, "--role", command.role,
                  {{"member", Role::kMember}, {"standby", Role::kStandby}}, "")
      ->group("");
}

// Adds a subcommand that sets `chosen` when it is the one given.
template <typename Options>
void AddCommand(CLI::App& parent, std::optional<Command>& chosen, const char* name,
                const char* help) {
  CLI::App& app = *parent.add_subcommand(name, help);
  const auto options = std::make_shared<Options>();
  Define(app, *options);
  app.final_callback([options, &chosen] { chosen = *options; });
}

// The words that lead to the help for what was typed, such as "faultgrid jobs show".
std::string TypedCommand(const CLI::App& app) {
  const std::vector<CLI::App*> typed = app.get_subcommands();
  return typed.empty() ? app.get_name() : app.get_name() + " " + TypedCommand(*typed.front());
}

}  // namespace

absl::StatusOr<std::optional<Command>> ParseCommandLine(int argc, const char* const* argv) {
  CLI::App app("Finds out which defect predictor suits which project.", "faultgrid");
  app.set_version_flag("--version", absl::StrCat("faultgrid ", kVersion));
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  std::optional<Command> chosen;
  AddCommand<GridCommand>(app, chosen, "grid", "Cross-validate learners on tables of metrics");
  AddCommand<DemoCommand>(app, chosen, "demo", "Run a grid on built-in synthetic tables");
  app.add_subcommand("study", "Evaluate methods against baselines on a benchmark")
      ->require_subcommand(1);
  CLI::App& data = *app.add_subcommand("data", "Get benchmark data")->require_subcommand(1);
  AddCommand<FetchDataCommand>(data, chosen, "fetch", "Download the 115 public defect tables");
  AddCommand<JobsCommand>(app, chosen, "jobs", "List, follow, cancel or delete jobs");
  AddCommand<StatusCommand>(app, chosen, "status", "Describe the coordinator and its workers");
  AddCommand<ServeCommand>(app, chosen, "serve", "Run a coordinator that other machines can join");
  AddCommand<WorkerCommand>(app, chosen, "worker", "Work for a coordinator");
  AddCommand<StopCommand>(app, chosen, "stop",
                          "Stop the coordinator; its jobs go on at its next start");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(
        absl::StrCat(error.what(), "; see `", TypedCommand(app), " --help`"));
  }
  if (chosen) return chosen;
  std::cerr << app.help();
  return absl::InvalidArgumentError("name a command; `faultgrid demo` is a good first one");
}

}  // namespace faultgrid
