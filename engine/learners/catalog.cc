#include "engine/learners/catalog.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "engine/learners/blend/blend.h"
#include "engine/learners/naive_bayes.h"
#include "engine/learners/nearest_neighbours.h"
#include "engine/learners/neural/mlp.h"
#include "engine/learners/svm.h"
#include "engine/learners/trees/adaboost.h"
#include "engine/learners/trees/c45.h"
#include "engine/learners/trees/random_forest.h"
#include "engine/learners/xgboost.h"

namespace faultgrid {
namespace {

template <typename Named>
std::string JoinNames(const Named& items) {
  return absl::StrJoin(items, ", ", [](std::string* out, const auto& item) { *out += item.name; });
}

// The shortest decimal that reads back as `value`, so that a name loses nothing.
std::string ExactText(double value) {
  std::array<char, 400> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr};
}

// Splits at `separator`, trims and lowers each piece, and drops the empty ones.
std::vector<std::string> Pieces(absl::string_view text, char separator) {
  std::vector<std::string> pieces =
      absl::StrSplit(absl::AsciiStrToLower(text), separator, absl::SkipWhitespace());
  for (std::string& piece : pieces) absl::StripAsciiWhitespace(&piece);
  return pieces;
}

absl::Status ApplySetting(const std::string& text, LearnerChoice& choice) {
  const LearnerKind& kind = *choice.kind;
  const std::vector<std::string> sides = Pieces(text, '=');
  if (kind.parameters.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("learner ", kind.name, " has no parameters; remove '", text, "'"));
  }
  const auto parameter =
      std::ranges::find(kind.parameters, sides.empty() ? "" : sides[0], &Parameter::name);
  if (parameter == kind.parameters.end()) {
    return absl::InvalidArgumentError(absl::StrCat("learner ", kind.name, " has no parameter '",
                                                   text, "'; it has ", JoinNames(kind.parameters)));
  }
  double value = 0;
  const bool valid = sides.size() == 2 && absl::SimpleAtod(sides[1], &value) &&
                     value >= parameter->min && value <= parameter->max &&
                     (!parameter->whole || value == std::floor(value));
  if (!valid) {
    return absl::InvalidArgumentError(
        absl::StrCat(kind.name, ":", text, ": ", parameter->name, " must be a ",
                     parameter->whole ? "whole " : "", "number from ", ExactText(parameter->min),
                     " to ", ExactText(parameter->max), ", as in ", kind.name, ":", parameter->name,
                     "=", ExactText(parameter->default_value)));
  }
  choice.settings[parameter->name] = value;
  return absl::OkStatus();
}

}  // namespace

std::span<const LearnerKind> AllLearnerKinds() {
  static const auto* const kKinds = new std::vector<LearnerKind>{
      NaiveBayesKind(),        RandomForestKind(), C45Kind(),
      NearestNeighboursKind(), SvmKind(),          MlpKind(),
      AdaBoostKind(),          XgboostKind(),      BlendKind(),
  };
  return *kKinds;
}

std::span<const LearnerKind> LearnerKinds() {
  return AllLearnerKinds().first(AllLearnerKinds().size() - 1);
}

std::string LearnerChoice::Name() const {
  std::string name = kind->name;
  for (const Parameter& parameter : kind->parameters) {
    const double value = settings.at(parameter.name);
    if (value != parameter.default_value) {
      absl::StrAppend(&name, ":", parameter.name, "=", ExactText(value));
    }
  }
  return name;
}

absl::StatusOr<LearnerChoice> ParseLearner(absl::string_view text) {
  const std::vector<std::string> pieces = Pieces(text, ':');
  const std::string name = pieces.empty() ? "" : pieces[0];
  const std::span<const LearnerKind> kinds = AllLearnerKinds();
  const auto kind = std::ranges::find(kinds, name, &LearnerKind::name);
  if (kind == kinds.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown learner '", name, "'; choose from ", JoinNames(kinds)));
  }
  LearnerChoice choice{.kind = &*kind};
  for (const Parameter& parameter : kind->parameters) {
    choice.settings[parameter.name] = parameter.default_value;
  }
  for (size_t i = 1; i < pieces.size(); ++i) RETURN_IF_ERROR(ApplySetting(pieces[i], choice));
  return choice;
}

absl::StatusOr<std::vector<LearnerChoice>> ParseLearners(absl::string_view text) {
  std::vector<std::string> items;
  for (const std::string& piece : Pieces(text, ',')) {
    if (piece == "all") {
      for (const LearnerKind& kind : LearnerKinds()) items.push_back(kind.name);
    } else if (!items.empty() && absl::StrContains(piece, '=') && !absl::StrContains(piece, ':')) {
      absl::StrAppend(&items.back(), ":", piece);
    } else {
      items.push_back(piece);
    }
  }
  if (items.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("no learner is named; choose from ", JoinNames(LearnerKinds())));
  }

  std::vector<LearnerChoice> choices;
  for (const std::string& item : items) {
    ASSIGN_OR_RETURN(LearnerChoice choice, ParseLearner(item));
    if (std::ranges::count(choices, choice.Name(), &LearnerChoice::Name) == 0) {
      choices.push_back(std::move(choice));
    }
  }
  return choices;
}

}  // namespace faultgrid
