#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "engine/selection/corpus.h"

namespace faultgrid {

// Draws the tests that BPR sets against a link. The paper takes those whose team and component
// both differ from the bug's and from the linked test's. Where fewer than 20 tests, or than one in
// 20, qualify, the rule is relaxed: to the component alone, the team alone, and then any test. A
// test that is linked to the bug is never drawn.
class NegativeSampler {
 public:
  static constexpr size_t kPerLink = 20;

  struct Labels {
    Label team = 0;
    Label component = 0;

    auto operator<=>(const Labels&) const = default;
  };

  // What the negatives of one link must satisfy.
  struct Rule {
    Labels bug;
    Labels test;
    bool by_team = false;
    bool by_component = false;
    // False if every test is linked to the bug.
    bool possible = true;

    bool Admits(Labels other) const;
  };

  explicit NegativeSampler(std::span<const Item> tests);

  // `known` has the bug's linked tests, sorted, each once.
  Rule RuleFor(const Item& bug, uint32_t test, std::span<const uint32_t> known) const;
  // Draws with replacement, under a possible rule.
  void Draw(const Rule& rule, std::span<const uint32_t> known, Random& random,
            std::span<uint32_t> negatives) const;

 private:
  std::vector<Labels> tests_;
  // How many tests have each pair of labels.
  std::vector<std::pair<Labels, size_t>> groups_;
};

}  // namespace faultgrid
