#include "engine/numeric/clearances.h"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/clearances.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kBlockSize / 2>;
using Vector = hn::Vec<Floats>;

// The distance along one dimension to the members from `first` on. Its sign means nothing.
template <bool kPoints>
HWY_INLINE Vector Gap(Vector position, Vector stretch, const BlockValues& low,
                      const BlockValues& high, size_t first) {
  const Vector below = hn::MulSub(stretch, hn::Load(Floats(), low.of + first), position);
  if (kPoints) return below;
  const Vector above = hn::NegMulAdd(stretch, hn::Load(Floats(), high.of + first), position);
  return hn::ZeroIfNegative(hn::Max(below, above));
}

// Returns the least clearance. Two vectors at a time hide the latency of the running sums.
template <bool kPoints>
HWY_INLINE Vector SetClearances(const Probe& probe, const BlockValues* low, const BlockValues* high,
                                const BlockValues& radii, BlockValues& clearances) {
  const Floats floats;
  Vector least = hn::Set(floats, std::numeric_limits<float>::infinity());
  for (size_t first = 0; first < kBlockSize; first += 2 * hn::Lanes(floats)) {
    const size_t starts[] = {first, first + hn::Lanes(floats)};
    Vector sums[] = {hn::Zero(floats), hn::Zero(floats)};
    for (size_t j = 0; j < probe.position.size(); ++j) {
      const Vector position = hn::Set(floats, probe.position[j]);
      const Vector stretch = hn::Set(floats, probe.stretch[j]);
      for (size_t i = 0; i < 2; ++i) {
        const Vector gap = Gap<kPoints>(position, stretch, low[j], high[j], starts[i]);
        sums[i] = hn::MulAdd(gap, gap, sums[i]);
      }
    }
    for (size_t i = 0; i < 2; ++i) {
      const Vector clearance = hn::Sub(hn::Sqrt(sums[i]), hn::Load(floats, radii.of + starts[i]));
      hn::Store(clearance, floats, clearances.of + starts[i]);
      least = hn::Min(least, clearance);
    }
  }
  return hn::MinOfLanes(floats, least);
}

size_t Measure(const Probe& probe, const BlockValues* low, const BlockValues* high,
               const BlockValues& radii, BlockValues& clearances) {
  const Floats floats;
  const Vector least = low == high ? SetClearances<true>(probe, low, high, radii, clearances)
                                   : SetClearances<false>(probe, low, high, radii, clearances);
  for (size_t first = 0; first < kBlockSize; first += hn::Lanes(floats)) {
    const auto is_least = hn::Eq(hn::Load(floats, clearances.of + first), least);
    if (!hn::AllFalse(floats, is_least)) return first + hn::FindFirstTrue(floats, is_least);
  }
  return 0;
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(Measure);

size_t MeasureClearances(const Probe& probe, const BlockValues* low, const BlockValues* high,
                         const BlockValues& radii, BlockValues& clearances) {
  return HWY_DYNAMIC_DISPATCH(Measure)(probe, low, high, radii, clearances);
}

}  // namespace faultgrid
#endif
