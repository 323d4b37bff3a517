#pragma once

#include <cmath>
#include <vector>

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"

// The classic measures of suspiciousness.

namespace faultgrid {

// How many tests run a location, and how many there are.
struct Executions {
  double failed = 0;
  double passed = 0;
  double all_failed = 0;
  double all_passed = 0;
};

using Formula = double (*)(const Executions&);

inline double Ochiai(const Executions& n) {
  return n.failed == 0 ? 0 : n.failed / std::sqrt(n.all_failed * (n.failed + n.passed));
}
double Tarantula(const Executions& n);
// With the exponent 2. Where it would be infinite, it is 1 more than any other location can score.
double DStar(const Executions& n);
double Op2(const Executions& n);
double Barinel(const Executions& n);

// Per block, as if only these tests had failed.
std::vector<double> ScoreBlocks(const Spectrum& spectrum, const FailureGroup& failures,
                                Formula formula);
std::vector<double> ScoreBlocks(const Spectrum& spectrum, Formula formula);

}  // namespace faultgrid
