#pragma once

#include <string>
#include <vector>

namespace faultgrid {

struct SyntheticTable {
  // Begins with "synthetic-".
  std::string name;
  std::string csv;
};

// Small tables of made-up projects, always the same. Each project has its own cause of defects, so
// no learner wins on all.
std::vector<SyntheticTable> MakeSyntheticTables();

}  // namespace faultgrid
