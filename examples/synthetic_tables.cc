#include "examples/synthetic_tables.h"

#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/random.h"

namespace faultgrid {
namespace {

// A module's hidden traits, each about standard normal. Its metrics show them with noise.
struct Traits {
  double size;
  double tangle;
  double churn;
};

struct Project {
  const char* name;
  // The log odds of a defect.
  double (*risk)(const Traits&);
};

constexpr std::array kProjects = {
    Project{"size", [](const Traits& t) { return 1.6 * t.size - 1.6; }},
    Project{"churn", [](const Traits& t) { return 1.8 * t.churn + 0.4 * t.size - 1.8; }},
    Project{"hotspot", [](const Traits& t) { return t.tangle > 0.2 && t.churn > 0 ? 1.5 : -2.8; }},
    Project{"extremes", [](const Traits& t) { return 1.4 * t.size * t.size - 2.8; }},
    Project{"rare", [](const Traits& t) { return t.size + t.tangle + t.churn - 3.4; }},
    Project{"noisy", [](const Traits& t) { return 0.7 * t.size + 0.5 * t.tangle - 0.8; }},
};
constexpr std::array kModuleCounts = {150, 400};

double RoughlyNormal(Random& random) {
  return 2 * (random.Uniform() + random.Uniform() + random.Uniform()) - 3;
}

std::string MakeCsv(const Project& project, int modules, Random& random) {
  // Code metrics are counts with a long right tail.
  const auto count = [&](double log_median, double trait) {
    return std::lround(std::exp(log_median + trait + 0.3 * RoughlyNormal(random)));
  };
  std::string csv = "module,loc,methods,complexity,coupling,commits,authors,bugs\n";
  for (int module = 1; module <= modules; ++module) {
    const Traits traits = {RoughlyNormal(random), RoughlyNormal(random), RoughlyNormal(random)};
    const std::array metrics = {count(4.8, traits.size),
                                count(2.2, 0.7 * traits.size),
                                count(2.5, 0.6 * traits.size + 0.7 * traits.tangle),
                                count(1.6, 0.8 * traits.tangle),
                                count(2.0, traits.churn),
                                count(0.9, 0.4 * traits.churn)};
    const bool defective = random.Uniform() < 1 / (1 + std::exp(-project.risk(traits)));
    absl::StrAppendFormat(&csv, "synthetic/module_%03d.c,%s,%d\n", module,
                          absl::StrJoin(metrics, ","), defective ? 1 + random.Below(3) : 0);
  }
  return csv;
}

}  // namespace

std::vector<SyntheticTable> MakeSyntheticTables() {
  std::vector<SyntheticTable> tables;
  for (const Project& project : kProjects) {
    for (const int modules : kModuleCounts) {
      Random random(tables.size());
      tables.push_back({.name = absl::StrCat("synthetic-", project.name, "-", modules),
                        .csv = MakeCsv(project, modules, random)});
    }
  }
  return tables;
}

}  // namespace faultgrid
