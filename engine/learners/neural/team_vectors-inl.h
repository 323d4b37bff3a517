// Arithmetic on vectors that hold a few units of each network in a team. Highway compiles this
// file once for each kind of CPU, hence the unusual guard.

#if defined(FAULTGRID_TEAM_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FAULTGRID_TEAM_VECTORS_INL_H
#undef FAULTGRID_TEAM_VECTORS_INL_H
#else
#define FAULTGRID_TEAM_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> kTag;
constexpr hn::RebindToSigned<decltype(kTag)> kIntegerTag;
using Vec = hn::Vec<decltype(kTag)>;

constexpr size_t kLanes = hn::MaxLanes(kTag);
constexpr size_t kMembers = std::min<size_t>(4, kLanes);
constexpr size_t kUnitsPerVector = kLanes / kMembers;

using PerMember = std::array<float, kMembers>;

size_t LaneOf(size_t member, size_t unit) { return unit % kUnitsPerVector * kMembers + member; }

Vec All(float value) { return hn::Set(kTag, value); }

// Each member's number in all of its lanes.
Vec Spread(const PerMember& numbers) { return hn::LoadDup128(kTag, numbers.data()); }

void ReadLane(const Vec& lanes, size_t lane, double& value) {
  value = hn::ExtractLane(lanes, lane);
}
void SetLane(Vec& lanes, size_t lane, float value) { lanes = hn::InsertLane(lanes, lane, value); }

// Each member's sum in all of its lanes.
HWY_INLINE Vec SumOverUnits(Vec lanes) {
  for (size_t distance = kMembers; distance < kLanes; distance *= 2) {
    const auto partners = hn::Xor(hn::Iota(kIntegerTag, 0), hn::Set(kIntegerTag, distance));
    lanes += hn::TableLookupLanes(lanes, hn::IndicesFromVec(kTag, partners));
  }
  return lanes;
}

// height / (1 + e^-x), to five digits. It is flat beyond +-20, which keeps the products of slopes
// clear of subnormal numbers, on which some CPUs are very slow.
HWY_INLINE Vec Sigmoid(Vec x, Vec height) {
  x = hn::Min(hn::Max(x, All(-20)), All(20));
  // e^-x = 2^whole * 2^rest. The sum leaves the power's biased exponent in the lowest bits.
  const Vec rounder = All(0x1.8p23F + 127);
  const Vec rounded = hn::NegMulAdd(x, All(std::numbers::log2e_v<float>), rounder);
  const Vec rest = hn::NegMulAdd(x, All(std::numbers::log2e_v<float>), rounder - rounded);
  const Vec power = hn::BitCast(kTag, hn::ShiftLeft<23>(hn::BitCast(kIntegerTag, rounded)));
  Vec series = All(0.00957010F);
  for (const float term : {0.05591786F, 0.24024744F, 0.69312181F, 0.99999926F}) {
    series = hn::MulAdd(series, rest, All(term));
  }
  return height / hn::MulAdd(series, power, All(1));
}

// The sigmoid's slope where it has this value.
Vec Slope(Vec value) { return hn::NegMulAdd(value, value, value); }

// A matrix with a number for each member in each cell.
struct Factors {
  const PerMember* cells;
  size_t row_step;
  size_t column_step;
};

// A number for each member and each of kWidth * kUnitsPerVector units.
template <size_t kWidth>
using Strip = std::array<Vec, kWidth>;

// Four strips of sums and their operands must fit the registers.
constexpr size_t kWidestStrip = HWY_ARCH_X86 && HWY_TARGET != HWY_AVX3 ? 3 : 5;

// sums += left * right, where left is kRows by depth. The sums stay in registers throughout.
template <size_t kRows, size_t kWidth>
HWY_INLINE void AddTile(Factors left, const Strip<kWidth>* right, size_t depth,
                        Strip<kWidth>* sums) {
  std::array<Vec, kRows * kWidth> tile;
#pragma GCC unroll 20
  for (size_t c = 0; c < tile.size(); ++c) tile[c] = sums[c / kWidth][c % kWidth];
  for (size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 20
    for (size_t c = 0; c < tile.size(); ++c) {
      const Vec factor = Spread(left.cells[c / kWidth * left.row_step + k * left.column_step]);
      tile[c] = hn::MulAdd(factor, right[k][c % kWidth], tile[c]);
    }
  }
#pragma GCC unroll 20
  for (size_t c = 0; c < tile.size(); ++c) sums[c / kWidth][c % kWidth] = tile[c];
}

// sums += left * right, where left is rows by depth.
template <size_t kWidth>
HWY_INLINE void AddProduct(Factors left, const Strip<kWidth>* right, size_t rows, size_t depth,
                           Strip<kWidth>* sums) {
  for (; rows >= 4; rows -= 4, left.cells += 4 * left.row_step, sums += 4) {
    AddTile<4>(left, right, depth, sums);
  }
  for (; rows > 0; --rows, left.cells += left.row_step, ++sums) {
    AddTile<1>(left, right, depth, sums);
  }
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
