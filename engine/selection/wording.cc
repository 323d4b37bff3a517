#include "engine/selection/wording.h"

namespace faultgrid {

Wording ReadWording(const Item& item, float summary_weight, TermReader& reader) {
  Wording wording;
  const auto read = [&](absl::string_view text, float weight, TermBag* own) {
    reader.Read(text.substr(0, kMaxReadBytes), [&](const TermReader::Word& word) {
      wording.words.push_back({word.term, weight});
      if (own != nullptr) own->push_back({word.term, 1});
      if (word.previous != 0 && own != &wording.component) {
        wording.pairs.push_back({PairOf(word.previous, word.term), weight});
      }
    });
  };
  read(item.summary, summary_weight, &wording.summary);
  read(item.details, 1, nullptr);
  read(item.component, 1, &wording.component);
  for (TermBag* bag : {&wording.words, &wording.pairs, &wording.summary, &wording.component}) {
    MergeTerms(*bag);
  }
  return wording;
}

}  // namespace faultgrid
