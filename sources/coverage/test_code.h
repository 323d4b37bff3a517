#pragma once

#include <string>
#include <vector>

#include "engine/localization/bit_set.h"
#include "engine/localization/test_run.h"
#include "sources/coverage/source_tree.h"

namespace faultgrid {

// The locations of the system's headers and of GoogleTest are of neither kind.
struct CodeKinds {
  BitSet program;
  BitSet tests;
  // Those with test code, from the root of the sources.
  std::vector<std::string> test_files;
};

// Goes by the usual names of files and folders, and for Java by the classes of the run's tests.
CodeKinds SortOutTestCode(const TestRun& run, const SourceTree& sources);

}  // namespace faultgrid
