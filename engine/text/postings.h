#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "engine/text/terms.h"

namespace faultgrid {

// An inverted index: for each term, its weight in the documents that have it.
template <typename Number>
class Postings {
 public:
  void Add(Term term, uint32_t document, Number weight) {
    lists_[term].push_back({document, weight});
  }

  // How many documents have the term.
  size_t Frequency(Term term) const { return ListOf(term).size(); }

  // 0 if the document lacks the term. The documents must have been added in order.
  Number Weight(Term term, uint32_t document) const {
    const std::span<const Posting> list = ListOf(term);
    const auto found = std::ranges::lower_bound(list, document, {}, &Posting::document);
    return found != list.end() && found->document == document ? found->weight : 0;
  }

  // Adds `factor` times the term's weight to each document's score.
  void Accumulate(Term term, Number factor, std::span<Number> scores) const {
    for (const Posting& posting : ListOf(term)) scores[posting.document] += factor * posting.weight;
  }

  // Replaces each weight with `weigh(weight, document, the term's frequency)`.
  template <typename Weigh>
  void Reweigh(Weigh weigh) {
    for (auto& [term, list] : lists_) {
      for (Posting& one : list) one.weight = weigh(one.weight, one.document, list.size());
    }
  }

 private:
  struct Posting {
    uint32_t document;
    Number weight;
  };

  std::span<const Posting> ListOf(Term term) const {
    const auto list = lists_.find(term);
    if (list == lists_.end()) return {};
    return {list->second.data(), list->second.size()};
  }

  // Most terms are in one or two documents.
  absl::flat_hash_map<Term, absl::InlinedVector<Posting, 2>> lists_;
};

// BM25's inverse document frequency.
inline double Rarity(size_t frequency, size_t documents) {
  return std::log(1 + (static_cast<double>(documents - frequency) + 0.5) /
                          (static_cast<double>(frequency) + 0.5));
}

// Indexes merged bags of term counts with the weights of BM25, at k1 = 1.2 and b = 0.75.
template <typename Number>
Postings<Number> Bm25Postings(std::span<const TermBag> documents) {
  constexpr double kSaturation = 1.2;
  constexpr double kLengthShare = 0.75;
  Postings<Number> postings;
  std::vector<double> lengths(documents.size());
  double mean_length = 0;
  for (uint32_t i = 0; i < documents.size(); ++i) {
    for (const auto [term, count] : documents[i]) {
      postings.Add(term, i, count);
      lengths[i] += count;
    }
    mean_length += lengths[i] / static_cast<double>(documents.size());
  }
  postings.Reweigh([&](double count, uint32_t document, size_t frequency) {
    const double damping =
        kSaturation * (1 - kLengthShare + kLengthShare * lengths[document] / mean_length);
    return Rarity(frequency, documents.size()) * count * (kSaturation + 1) / (count + damping);
  });
  return postings;
}

}  // namespace faultgrid
