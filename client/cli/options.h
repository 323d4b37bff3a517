#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
class Option;
}  // namespace CLI

namespace faultgrid {

// One option or positional argument, for further rules.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option Required();
  Option Hidden();
  // `other` must have been defined.
  Option Excludes(const std::string& other);
  Option Needs(const std::string& other);

 private:
  CLI::Option* option_;
};

// Defines what a command takes. Only this class sees CLI11, which is slow to compile.
//
// A name without dashes is a positional argument. A target must outlive the parsing, and may be a
// std::optional. Help ends with the default in brackets.
class Options {
 public:
  using Action = std::function<absl::Status()>;

  // Parses the command line by the rules that `define` gives, and runs the command that it names.
  static absl::Status ParseAndRun(int argc, const char* const* argv, const std::string& about,
                                  absl::FunctionRef<void(Options)> define);

  // Adds a command. Define(Options, Command&) gives its options, and Run(const Command&) runs it.
  template <typename Command>
  void AddCommand(const std::string& name, const std::string& help) {
    const auto command = std::make_shared<Command>();
    Define(AddAction(name, help, [command] { return Run(*command); }), *command);
  }
  // Adds a word that one of several commands must follow, as `data` is by `fetch`.
  Options AddGroup(const std::string& name, const std::string& help);
  // Adds a word that may follow this command, and that takes this command's options too.
  Options AddMode(const std::string& name, const std::string& help, std::function<void()> chosen);

  // `take` returns false for a value that is not what `expected` describes.
  Option Value(const std::string& name, const std::string& placeholder, const std::string& expected,
               std::function<bool(const std::string&)> take, const std::string& help);
  Option Flag(const std::string& name, bool& target, const std::string& help);
  // Set apart by commas, or given by repeating the option.
  Option List(const std::string& name, const std::string& placeholder,
              std::vector<std::string>& target, const std::string& help);
  // Any number of positional arguments, as typed.
  Option Arguments(const std::string& name, std::vector<std::string>& target,
                   const std::string& help);
  Option Arguments(const std::string& name, std::vector<std::filesystem::path>& target,
                   const std::string& help);
  // All that follows `--`, untouched. Only for a command at the top level.
  void AfterDashes(std::vector<std::string>& target);
  // Given by repeating the option, and taken as typed.
  Option Repeated(const std::string& name, const std::string& placeholder,
                  std::vector<std::string>& target, const std::string& help);
  Option Duration(const std::string& name, absl::Duration& target, const std::string& help);
  Option Bytes(const std::string& name, uint64_t& target, const std::string& help);

  template <typename Target>
  Option Text(const std::string& name, const std::string& placeholder, Target& target,
              const std::string& help) {
    const auto take = [&target](const std::string& text) {
      target = text;
      return !text.empty();
    };
    return Value(name, placeholder, "a value", take, help);
  }

  // The path is made absolute.
  template <typename Target>
  Option Path(const std::string& name, Target& target, const std::string& help) {
    const auto take = [&target](const std::string& text) {
      if (!text.empty()) target = std::filesystem::absolute(text);
      return !text.empty();
    };
    return Value(name, "PATH", "a path", take, help);
  }

  template <typename Target>
  Option Number(const std::string& name, Target& target, uint64_t min, uint64_t max,
                const std::string& help) {
    return WholeNumber(name, min, max, [&target](uint64_t value) { target = value; }, help);
  }

  // The words match in any letter case.
  template <typename Target>
  Option Choice(const std::string& name, Target& target,
                const std::vector<std::pair<std::string, Target>>& choices,
                const std::string& help) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) words.push_back(choice.first);
    return Word(name, words, [&target, choices](size_t i) { target = choices[i].second; }, help);
  }
  // Calls `chosen` with the word's place among `words`.
  Option Word(const std::string& name, const std::vector<std::string>& words,
              std::function<void(size_t)> chosen, const std::string& help);

  // Text for the end of the help, such as examples.
  void Footer(const std::string& text);

 private:
  struct Parse {
    Action chosen;
    // By the command's name.
    std::map<std::string, std::vector<std::string>*> after_dashes;
  };

  Options(CLI::App& app, Parse& parse) : app_(&app), parse_(&parse) {}

  Options AddAction(const std::string& name, const std::string& help, Action action);
  Option WholeNumber(const std::string& name, uint64_t min, uint64_t max,
                     std::function<void(uint64_t)> set, const std::string& help);

  CLI::App* app_;
  Parse* parse_;
};

}  // namespace faultgrid
