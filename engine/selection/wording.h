#pragma once

#include "engine/selection/corpus.h"
#include "engine/text/terms.h"

namespace faultgrid {

// Text beyond this is a pasted log, and adds only noise.
inline constexpr size_t kMaxReadBytes = 64 << 10;

// An item's terms with their counts. Each bag is merged.
struct Wording {
  // Of the summary, the details and the component.
  TermBag words;
  // Two words in a row, which is also what a camelCase identifier comes to.
  TermBag pairs;
  TermBag summary;
  TermBag component;
};

// In `words` and `pairs`, a term of the summary counts `summary_weight` times.
Wording ReadWording(const Item& item, float summary_weight, TermReader& reader);

}  // namespace faultgrid
