#include "engine/text/embeddings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/text/embeddings.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Without `rows`, the first rows of the table.
void DotRows(std::span<const int16_t> query, const int8_t* table, const uint32_t* rows,
             std::span<float> dots) {
  const hn::ScalableTag<int16_t> shorts;
  const hn::ScalableTag<int32_t> ints;
  const hn::Rebind<int8_t, decltype(shorts)> bytes;
  for (size_t i = 0; i < dots.size(); ++i) {
    const int8_t* row = table + (rows == nullptr ? i : rows[i]) * query.size();
    auto sum = hn::Zero(ints);
    auto rest = hn::Zero(ints);
    for (size_t j = 0; j < query.size(); j += hn::Lanes(shorts)) {
      sum = hn::ReorderWidenMulAccumulate(ints, hn::LoadU(shorts, query.data() + j),
                                          hn::PromoteTo(shorts, hn::LoadU(bytes, row + j)), sum,
                                          rest);
    }
    dots[i] = static_cast<float>(hn::GetLane(hn::SumOfLanes(ints, hn::Add(sum, rest))));
  }
}

// Here it is compiled to an instruction that counts bits.
std::vector<uint32_t> RowsWithLikeSigns(std::span<const std::array<uint64_t, 2>> rows,
                                        std::array<uint64_t, 2> query) {
  constexpr int kMostDifferences = 34;
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < rows.size(); ++i) {
    if (__builtin_popcountll(rows[i][0] ^ query[0]) + __builtin_popcountll(rows[i][1] ^ query[1]) <=
        kMostDifferences) {
      found.push_back(i);
    }
  }
  return found;
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(DotRows);
HWY_EXPORT(RowsWithLikeSigns);

namespace {

std::array<uint64_t, 2> SignsOf(Embedding vector) {
  std::array<uint64_t, 2> signs{};
  for (size_t i = 0; i < std::min<size_t>(vector.values.size(), 128); ++i) {
    signs[i / 64] |= uint64_t{vector.values[i] < 0} << (i % 64);
  }
  return signs;
}

}  // namespace

void Embedding::Expand(std::span<float> out) const {
  std::ranges::fill(out, 0);
  for (size_t i = 0; i < values.size(); ++i) out[i] = scale * static_cast<float>(values[i]);
}

Embedding Embeddings::operator[](size_t row) const {
  if (!Has(row)) return {};
  return {.values = std::span(values_).subspan(row * dimension_, dimension_),
          .scale = scales_[row]};
}

void Embeddings::Resize(size_t rows) {
  scales_.resize(rows);
  signs_.resize(rows);
  values_.resize(rows * dimension_);
}

void Embeddings::Set(size_t row, Embedding vector) {
  scales_[row] = vector.scale;
  signs_[row] = SignsOf(vector);
  if (!vector) return;
  if (dimension_ == 0) {
    dimension_ = vector.values.size();
    // With room to grow, or the next new row would have the whole table copied.
    values_.reserve((rows() + rows() / 8) * dimension_);
    Resize(rows());
  }
  std::ranges::copy(vector.values, &values_[row * dimension_]);
}

void Embeddings::Set(size_t row, std::span<const float> vector) {
  SetWithLength(row, vector,
                std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0)));
}

void Embeddings::SetDirection(size_t row, std::span<const float> vector) {
  SetWithLength(row, vector, 1);
}

// The length is kept exactly, so the dot products of unit vectors are cosines.
void Embeddings::SetWithLength(size_t row, std::span<const float> vector, double length) {
  float largest = 0;
  for (const float value : vector) largest = std::max(largest, std::abs(value));
  if (!std::isnormal(largest)) return Set(row, Embedding());
  std::vector<int8_t> values((vector.size() + kBlock - 1) / kBlock * kBlock);
  std::ranges::transform(vector, values.begin(), [largest](float value) {
    return static_cast<int8_t>(value / largest * 127 + std::copysign(0.5F, value));
  });
  const int squares = std::inner_product(values.begin(), values.end(), values.begin(), 0);
  Set(row, Embedding{.values = values, .scale = static_cast<float>(length / std::sqrt(squares))});
}

std::vector<float> Embeddings::Dots(Embedding query) const { return Scan(query, nullptr, rows()); }

std::vector<float> Embeddings::Dots(Embedding query, std::span<const uint32_t> rows) const {
  return Scan(query, rows.data(), rows.size());
}

std::vector<uint32_t> Embeddings::LikelyCopies(Embedding query) const {
  return HWY_DYNAMIC_DISPATCH(RowsWithLikeSigns)(signs_, SignsOf(query));
}

std::vector<float> Embeddings::Scan(Embedding query, const uint32_t* rows, size_t count) const {
  std::vector<float> dots(count);
  if (count == 0 || !query || query.values.size() != dimension_) return dots;
  const std::vector<int16_t> wide(query.values.begin(), query.values.end());
  HWY_DYNAMIC_DISPATCH(DotRows)(wide, values_.data(), rows, dots);
  for (size_t i = 0; i < count; ++i) dots[i] *= query.scale * scales_[rows ? rows[i] : i];
  return dots;
}

}  // namespace faultgrid
#endif
