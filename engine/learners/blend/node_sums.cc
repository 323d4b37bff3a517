#include "engine/learners/blend/node_sums.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learners/blend/node_sums.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void Ranges(const Codes& codes, std::span<const Target> targets, uint8_t* least, uint8_t* most) {
  const hn::CappedTag<uint8_t, Codes::kPadding> bytes;
  const size_t width = codes.width();
  for (size_t first = 0; first < width; first += hn::Lanes(bytes)) {
    const uint8_t* const column = &codes[0][first];
    auto low = hn::Set(bytes, UINT8_MAX);
    auto high = hn::Zero(bytes);
    for (const Target& target : targets) {
      const auto row = hn::LoadU(bytes, column + target.row * width);
      low = hn::Min(low, row);
      high = hn::Max(high, row);
    }
    hn::StoreU(low, bytes, least + first);
    hn::StoreU(high, bytes, most + first);
  }
}

// Three vectors of features keep their cuts and totals in registers.
constexpr size_t kVectors = 3;

void LowSides(const Codes& codes, std::span<const Target> targets, const int32_t* cuts, float* sums,
              float* weights) {
  const hn::CappedTag<float, Codes::kPadding / 4> floats;
  const hn::Rebind<int32_t, decltype(floats)> integers;
  const hn::Rebind<uint8_t, decltype(floats)> bytes;
  const size_t lanes = hn::Lanes(floats);
  const size_t width = codes.width();
  for (size_t first = 0; first < width; first += kVectors * lanes) {
    const uint8_t* const column = &codes[0][first];
    hn::Vec<decltype(floats)> sum[kVectors];
    hn::Vec<decltype(floats)> weight[kVectors];
    for (size_t v = 0; v < kVectors; ++v) sum[v] = weight[v] = hn::Zero(floats);
    for (const Target& target : targets) {
      const uint8_t* const row = column + target.row * width;
      for (size_t v = 0; v < kVectors; ++v) {
        const auto code = hn::PromoteTo(integers, hn::LoadU(bytes, row + v * lanes));
        const auto cut = hn::LoadU(integers, cuts + first + v * lanes);
        const auto is_high = hn::RebindMask(floats, hn::Gt(code, cut));
        sum[v] += hn::IfThenZeroElse(is_high, hn::Set(floats, target.sum));
        weight[v] += hn::IfThenZeroElse(is_high, hn::Set(floats, target.weight));
      }
    }
    for (size_t v = 0; v < kVectors; ++v) {
      hn::StoreU(sum[v], floats, sums + first + v * lanes);
      hn::StoreU(weight[v], floats, weights + first + v * lanes);
    }
  }
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(Ranges);
HWY_EXPORT(LowSides);

void FindRanges(const Codes& codes, std::span<const Target> targets, uint8_t* least,
                uint8_t* most) {
  HWY_DYNAMIC_DISPATCH(Ranges)(codes, targets, least, most);
}

void SumLowSides(const Codes& codes, std::span<const Target> targets, const int32_t* cuts,
                 float* sums, float* weights) {
  HWY_DYNAMIC_DISPATCH(LowSides)(codes, targets, cuts, sums, weights);
}

}  // namespace faultgrid
#endif
