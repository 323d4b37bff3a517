#include "engine/selection/negatives.h"

#include <algorithm>
#include <map>

namespace faultgrid {
namespace {

NegativeSampler::Labels LabelsOf(const Item& item) {
  return {.team = LabelOf(item.team), .component = LabelOf(item.component)};
}

}  // namespace

bool NegativeSampler::Rule::Admits(Labels other) const {
  return !(by_team && (other.team == bug.team || other.team == test.team)) &&
         !(by_component && (other.component == bug.component || other.component == test.component));
}

NegativeSampler::NegativeSampler(std::span<const Item> tests) {
  std::map<Labels, size_t> sizes;
  for (const Item& test : tests) ++sizes[tests_.emplace_back(LabelsOf(test))];
  groups_.assign(sizes.begin(), sizes.end());
}

NegativeSampler::Rule NegativeSampler::RuleFor(const Item& bug, uint32_t test,
                                               std::span<const uint32_t> known) const {
  Rule rule{.bug = LabelsOf(bug), .test = tests_[test]};
  for (const bool by_component : {true, false}) {
    for (const bool by_team : {true, false}) {
      rule.by_component = by_component;
      rule.by_team = by_team;
      size_t admitted = 0;
      for (const auto& [labels, size] : groups_) admitted += rule.Admits(labels) ? size : 0;
      for (const uint32_t linked : known) admitted -= rule.Admits(tests_[linked]) ? 1 : 0;
      rule.possible = admitted > 0;
      if (admitted >= std::max(kPerLink, tests_.size() / kPerLink)) return rule;
    }
  }
  return rule;
}

void NegativeSampler::Draw(const Rule& rule, std::span<const uint32_t> known, Random& random,
                           std::span<uint32_t> negatives) const {
  for (uint32_t& test : negatives) {
    do {
      test = random.Below(tests_.size());
    } while (!rule.Admits(tests_[test]) || std::ranges::binary_search(known, test));
  }
}

}  // namespace faultgrid
