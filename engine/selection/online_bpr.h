#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "engine/numeric/aligned_vector.h"
#include "engine/text/embeddings.h"

namespace faultgrid {

// BPR as a signal of `auto`. It sees each link once, at the rate of a hundred epochs, so it is
// always up to date, and a replay of the past never shows it the future.
class OnlineBpr {
 public:
  // The weights start as these embeddings. Every row has one.
  explicit OnlineBpr(const Embeddings& tests);

  // `known` has the bug's linked tests, sorted, with `test` among them.
  void Learn(Embedding bug, uint32_t test, std::span<const uint32_t> known);

  // The cosine of each test's weights with an embedding.
  std::vector<float> Cosines(Embedding bug);

 private:
  std::span<float> Row(uint32_t test) {
    return {&weights_[test * rounded_.dimension()], rounded_.dimension()};
  }

  AlignedVector<float> weights_;
  // The weights at a length of 1, for quick scans, and the rows in which they are out of date.
  Embeddings rounded_;
  std::vector<bool> stale_;
  Random random_{0};
};

}  // namespace faultgrid
