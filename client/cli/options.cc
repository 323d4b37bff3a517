#include "client/cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/version.h"

namespace faultgrid {
namespace {

// The words that lead to the help for what was typed, such as "faultgrid jobs show".
std::string TypedCommand(const CLI::App& app) {
  const std::vector<CLI::App*> typed = app.get_subcommands();
  return typed.empty() ? app.get_name() : app.get_name() + " " + TypedCommand(*typed.front());
}

}  // namespace

Option Option::Required() { return Option(option_->required()); }
Option Option::Hidden() { return Option(option_->group("")); }
Option Option::Excludes(const std::string& other) { return Option(option_->excludes(other)); }
Option Option::Needs(const std::string& other) { return Option(option_->needs(other)); }

absl::Status Options::ParseAndRun(int argc, const char* const* argv, const std::string& about,
                                  absl::FunctionRef<void(Options)> define) {
  CLI::App app(about, "faultgrid");
  app.set_version_flag("--version", absl::StrCat("faultgrid ", kVersion));
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.group("Commands");
  Parse parse;
  define(Options(app, parse));
  if (argc > 1 && parse.after_dashes.contains(argv[1])) {
    const auto* dashes = std::find(argv + 1, argv + argc, std::string("--"));
    if (dashes != argv + argc) parse.after_dashes[argv[1]]->assign(dashes + 1, argv + argc);
    argc = dashes - argv;
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return absl::OkStatus();
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(
        absl::StrCat(error.what(), "; see `", TypedCommand(app), " --help`"));
  }
  if (parse.chosen) return parse.chosen();
  std::cerr << app.help();
  return absl::InvalidArgumentError("name a command; `faultgrid demo` is a good first one");
}

Options Options::AddAction(const std::string& name, const std::string& help, Action action) {
  CLI::App& app = *app_->add_subcommand(name, help);
  app.final_callback([parse = parse_, action = std::move(action)] { parse->chosen = action; });
  return {app, *parse_};
}

Options Options::AddGroup(const std::string& name, const std::string& help) {
  return {*app_->add_subcommand(name, help)->require_subcommand(1), *parse_};
}

Options Options::AddMode(const std::string& name, const std::string& help,
                         std::function<void()> chosen) {
  app_->require_subcommand(0, 1);
  return {*app_->add_subcommand(name, help)->fallthrough()->callback(std::move(chosen)), *parse_};
}

Option Options::Value(const std::string& name, const std::string& placeholder,
                      const std::string& expected, std::function<bool(const std::string&)> take,
                      const std::string& help) {
  const auto check = [name, expected, take = std::move(take)](const std::string& text) {
    if (take(text)) return;
    throw CLI::ValidationError(absl::StrCat(name, " takes ", expected, ", not '", text, "'"));
  };
  return Option(app_->add_option_function<std::string>(name, check, help)
                    ->type_name(absl::StartsWith(name, "-") ? placeholder : ""));
}

Option Options::Flag(const std::string& name, bool& target, const std::string& help) {
  return Option(app_->add_flag(name, target, help));
}

Option Options::List(const std::string& name, const std::string& placeholder,
                     std::vector<std::string>& target, const std::string& help) {
  CLI::Option* option = app_->add_option(name, target, help);
  return Option(option->delimiter(',')->allow_extra_args(false)->type_name(placeholder));
}

Option Options::Arguments(const std::string& name, std::vector<std::string>& target,
                          const std::string& help) {
  return Option(app_->add_option(name, target, help)->type_name(""));
}

Option Options::Arguments(const std::string& name, std::vector<std::filesystem::path>& target,
                          const std::string& help) {
  return Option(app_->add_option(name, target, help)->type_name(""));
}

void Options::AfterDashes(std::vector<std::string>& target) {
  parse_->after_dashes[app_->get_name()] = &target;
}

Option Options::Repeated(const std::string& name, const std::string& placeholder,
                         std::vector<std::string>& target, const std::string& help) {
  return Option(
      app_->add_option(name, target, help)->allow_extra_args(false)->type_name(placeholder));
}

Option Options::Duration(const std::string& name, absl::Duration& target, const std::string& help) {
  const auto take = [&target](const std::string& text) {
    return absl::ParseDuration(text, &target) && target > absl::ZeroDuration();
  };
  return Value(name, "TIME", "a time such as 90s, 20m or 2h", take,
               absl::StrCat(help, " (", absl::FormatDuration(target), ")"));
}

Option Options::Bytes(const std::string& name, uint64_t& target, const std::string& help) {
  return Option(app_->add_option(name, target, help)
                    ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
                    ->type_name("SIZE"));
}

Option Options::WholeNumber(const std::string& name, uint64_t min, uint64_t max,
                            std::function<void(uint64_t)> set, const std::string& help) {
  const auto take = [min, max, set = std::move(set)](const std::string& text) {
    uint64_t value = 0;
    const bool valid = absl::SimpleAtoi(text, &value) && value >= min && value <= max;
    if (valid) set(value);
    return valid;
  };
  const std::string range = max == UINT64_MAX ? "" : absl::StrCat(" from ", min, " to ", max);
  return Value(name, "N", "a whole number" + range, take, help);
}

Option Options::Word(const std::string& name, const std::vector<std::string>& words,
                     std::function<void(size_t)> chosen, const std::string& help) {
  const auto take = [words, chosen = std::move(chosen)](const std::string& text) {
    const auto word = std::ranges::find(words, absl::AsciiStrToLower(text));
    if (word != words.end()) chosen(word - words.begin());
    return word != words.end();
  };
  const std::string list = absl::StrJoin(words, "|");
  return Value(name, list, list, take, help);
}

void Options::Footer(const std::string& text) { app_->footer(text); }

}  // namespace faultgrid
