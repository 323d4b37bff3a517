#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

struct sb_stemmer;  // NOLINT(readability-identifier-naming): Snowball's.

namespace faultgrid {

// The hash of a word's stem, or of two in a row.
using Term = uint64_t;

struct WeightedTerm {
  Term term;
  float weight;
};

using TermBag = std::vector<WeightedTerm>;

// Sorts the bag, and adds up the weights of equal terms.
void MergeTerms(TermBag& bag);

// The same on every machine.
Term TermOf(absl::string_view word);
Term PairOf(Term first, Term second);

// Cuts text into words: runs of letters or of digits, split at camelCase, in lower case and without
// accents. The commonest English words are dropped, and the others reduced to their English stems.
// For one thread.
class TermReader {
 public:
  struct Word {
    // Before stemming. Valid during the call.
    absl::string_view spelling;
    Term term;
    // The term before it on its line, or 0.
    Term previous;
  };

  TermReader();

  void Read(absl::string_view text, absl::FunctionRef<void(const Word&)> take);

 private:
  // 0 for a word that is dropped.
  Term Stem(const std::string& word);

  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
  absl::flat_hash_map<std::string, Term> cache_;
};

}  // namespace faultgrid
