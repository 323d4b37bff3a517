#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "engine/selection/corpus.h"

namespace faultgrid {

inline constexpr size_t kTestDimension = 32;

inline void AddItem(Item item, const std::vector<float>& vector, std::vector<Item>& items,
                    Embeddings& vectors) {
  vectors.Resize(items.size() + 1);
  vectors.SetDirection(items.size(), vector);
  items.push_back(std::move(item));
}

// Bugs and tests with random words and embeddings. Item n has team n % 4 and component n % 10.
inline Corpus RandomCorpus(size_t bugs, size_t tests) {
  Corpus corpus;
  Random random(7);
  for (size_t i = 0; i < bugs + tests; ++i) {
    const size_t row = i < bugs ? i : i - bugs;
    Item item{.key = absl::StrCat(i),
              .team = absl::StrCat("t", row % 4),
              .component = absl::StrCat("c", row % 10)};
    for (int word = 0; word < 6; ++word)
      absl::StrAppend(&item.summary, 100 + random.Below(200), " ");
    std::vector<float> vector(kTestDimension);
    for (float& value : vector) value = static_cast<float>(random.Uniform() - 0.5);
    AddItem(std::move(item), vector, i < bugs ? corpus.bugs : corpus.tests,
            i < bugs ? corpus.bug_vectors : corpus.test_vectors);
  }
  return corpus;
}

}  // namespace faultgrid
