#include "engine/localization/formulas.h"

#include <numeric>

namespace faultgrid {

double Tarantula(const Executions& n) {
  if (n.failed == 0) return 0;
  const double failed_share = n.failed / n.all_failed;
  return failed_share / (failed_share + (n.passed == 0 ? 0 : n.passed / n.all_passed));
}

double DStar(const Executions& n) {
  if (n.failed == 0) return 0;
  const double against = n.passed + n.all_failed - n.failed;
  return against == 0 ? n.failed * n.failed + 1 : n.failed * n.failed / against;
}

double Op2(const Executions& n) { return n.failed - n.passed / (n.all_passed + 1); }

double Barinel(const Executions& n) { return n.failed == 0 ? 0 : n.failed / (n.failed + n.passed); }

std::vector<double> ScoreBlocks(const Spectrum& spectrum, const FailureGroup& failures,
                                Formula formula) {
  std::vector<double> scores(spectrum.blocks().size());
  for (const uint32_t failure : failures) {
    spectrum.BlocksOfFailure(failure).ForEach([&](uint32_t block) { ++scores[block]; });
  }
  for (size_t block = 0; block < scores.size(); ++block) {
    scores[block] = formula({.failed = scores[block],
                             .passed = static_cast<double>(spectrum.blocks()[block].passed),
                             .all_failed = static_cast<double>(failures.size()),
                             .all_passed = static_cast<double>(spectrum.passed())});
  }
  return scores;
}

std::vector<double> ScoreBlocks(const Spectrum& spectrum, Formula formula) {
  FailureGroup all(spectrum.failures().size());
  std::iota(all.begin(), all.end(), 0);
  return ScoreBlocks(spectrum, all, formula);
}

}  // namespace faultgrid
