#pragma once

#include <string>
#include <vector>

namespace faultgrid {

// What the user, or a manifest, says about a table. Whatever is left empty is found by the reader.
struct TableOptions {
  // The name of the label column.
  std::string label;
  // The label value that means defective, or ">0" for a count.
  std::string positive;
  // The name of the column that names each row's module.
  std::string module;
  // Columns to leave out. A name covers every column that bears it.
  std::vector<std::string> ignore;
  // Columns to use although they look like an id or a copy of the label, or are in `ignore`.
  std::vector<std::string> keep;
  // Leave out only the label, `module` and `ignore`, as a manifest asks.
  bool ignore_is_complete = false;
};

// The columns of a training table that are no predictors, but are looked for in a table to score.
struct KeyColumns {
  std::string label;
  // As in TableOptions; empty if the values speak for themselves.
  std::string positive;
  // Empty if no column names the modules.
  std::string module;
};

}  // namespace faultgrid
