#include "engine/selection/bpr_steps.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/selection/bpr_steps.cc"
#include "hwy/cache_control.h"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);

HWY_INLINE float Dot(const float* a, const float* b, size_t length) {
  auto sum = hn::Zero(kTag);
  for (size_t i = 0; i < length; i += kLanes) {
    sum = hn::MulAdd(hn::Load(kTag, a + i), hn::Load(kTag, b + i), sum);
  }
  return hn::GetLane(hn::SumOfLanes(kTag, sum));
}

// One pass over the vectors takes a step, measures the margin of the next, and fetches the negative
// after that. The next negative is read after this one is written, as they may be the same.
void Steps(float* bug, float* positive, std::span<float* const> negatives, size_t length,
           float rate) {
  const auto keep = hn::Set(kTag, 1 - rate * kBprRegularization);
  float margin = Dot(bug, positive, length) - Dot(bug, negatives.front(), length);
  for (size_t n = 0; n < negatives.size(); ++n) {
    float* negative = negatives[n];
    const float* next = negatives[HWY_MIN(n + 1, negatives.size() - 1)];
    const float* later = negatives[HWY_MIN(n + 2, negatives.size() - 1)];
    const auto step = hn::Set(kTag, rate / (1 + std::exp(margin)));
    auto sum = hn::Zero(kTag);
    for (size_t i = 0; i < length; i += kLanes) {
      hwy::Prefetch(later + i);
      const auto b = hn::Load(kTag, bug + i);
      const auto p = hn::Load(kTag, positive + i);
      const auto q = hn::Load(kTag, negative + i);
      const auto push = hn::Mul(step, b);
      const auto new_b = hn::MulAdd(step, hn::Sub(p, q), hn::Mul(keep, b));
      const auto new_p = hn::MulAdd(keep, p, push);
      hn::Store(new_b, kTag, bug + i);
      hn::Store(new_p, kTag, positive + i);
      hn::Store(hn::MulSub(keep, q, push), kTag, negative + i);
      sum = hn::MulAdd(new_b, hn::Sub(new_p, hn::Load(kTag, next + i)), sum);
    }
    margin = hn::GetLane(hn::SumOfLanes(kTag, sum));
  }
}

void Cosines(const float* query, const float* table, size_t length, std::span<float> cosines) {
  const float query_squares = Dot(query, query, length);
  for (float& cosine : cosines) {
    const float squares = query_squares * Dot(table, table, length);
    cosine = squares > 0 ? Dot(query, table, length) / std::sqrt(squares) : 0;
    table += length;
  }
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(Steps);
HWY_EXPORT(Cosines);

void TakeBprSteps(float* bug, float* positive, std::span<float* const> negatives, size_t length,
                  float rate) {
  if (!negatives.empty()) HWY_DYNAMIC_DISPATCH(Steps)(bug, positive, negatives, length, rate);
}

void MeasureCosines(const float* query, const float* table, size_t length,
                    std::span<float> cosines) {
  HWY_DYNAMIC_DISPATCH(Cosines)(query, table, length, cosines);
}

}  // namespace faultgrid
#endif
