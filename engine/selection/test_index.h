#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/selection/corpus.h"
#include "engine/text/postings.h"

namespace faultgrid {

// What can be known of the tests from their own text. Each vector has an entry for each test.
struct TestIndex {
  explicit TestIndex(std::span<const Item> tests);

  size_t size() const { return groups.size(); }

  // With the weights of BM25.
  Postings<float> words;
  Postings<float> pairs;
  // The words of a summary, weighted by rarity so that they add up to 1.
  Postings<float> summaries;
  // The words of a component's name, weighted by rarity to a length of 1.
  Postings<float> components;

  std::vector<Label> teams;
  // The tests of a component form a group. Group 0 has those without one.
  std::vector<uint32_t> groups;
  // Grows with the logarithm of the number of words in the steps.
  std::vector<float> lengths;

  // By group.
  std::vector<Label> group_labels = {0};
  std::vector<uint32_t> group_sizes = {0};
};

// Finds the words that a report has in common with a test, to show as a reason.
class MatchFinder {
 public:
  // `index` must outlive this.
  MatchFinder(const TestIndex& index, const Item& report, TermReader& reader);

  // Up to three words or pairs of words as the report spells them, the most telling first.
  std::vector<std::string> Find(uint32_t test) const;

 private:
  struct Phrase {
    std::string spelling;
    // The two are equal for a single word.
    Term first;
    Term last;
    float emphasis;
  };

  const TestIndex& index_;
  std::vector<Phrase> phrases_;
};

}  // namespace faultgrid
