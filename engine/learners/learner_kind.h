#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "engine/learners/learner.h"

namespace faultgrid {

// A number that the user may set, as in `rf:trees=500`.
struct Parameter {
  std::string name;
  // A short phrase for help text.
  std::string meaning;
  double default_value;
  // Both inclusive.
  double min;
  double max;
  bool whole = false;
};

// A valid value for every parameter of a kind, by name.
using Settings = std::map<std::string, double, std::less<>>;

// What is known of a table before it is read.
struct TableShape {
  size_t rows = 0;
  size_t distinct_rows = 0;
  size_t columns = 0;
};

// A learner's description of itself. It feeds validation, help text, task identity and scheduling.
struct LearnerKind {
  std::string name;
  std::string title;
  // Must change whenever any output or the layout of a saved model does, or stored ones would pass
  // for current. The version of a library that does the learning follows after a '+'.
  std::string version;
  std::vector<Parameter> parameters;
  std::unique_ptr<Learner> (*make)(const Settings&);
  // Reads what Model::Save wrote of a model trained on such columns and classes. It refuses all
  // that would make Predict unsafe.
  absl::StatusOr<std::unique_ptr<Model>> (*load)(ByteReader& in, std::span<const Column> columns,
                                                 int classes);
  // A rough estimate of the CPU seconds of one fold in ten. It orders and sizes tasks.
  double (*seconds_per_fold)(const Settings&, const TableShape&);
  // The fewest folds that a task should hold, for a learner whose folds share work.
  int folds_together = 1;
};

// A kind's version without that of its library, on which saved models and meta-bases do not depend.
inline std::string OwnVersion(const std::string& version) {
  return version.substr(0, version.find('+'));
}

}  // namespace faultgrid
