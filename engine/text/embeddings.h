#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace faultgrid {

// A vector as signed bytes and a factor. That takes a quarter of the memory and of the time to scan
// it, and moves a cosine by about 0.0005.
struct Embedding {
  std::span<const int8_t> values;
  // 0 if there is no vector.
  float scale = 0;

  explicit operator bool() const { return scale != 0; }
  // All zeros if there is no vector.
  void Expand(std::span<float> out) const;
};

// A table of vectors, in which a row may have none.
class Embeddings {
 public:
  // Dimensions are multiples of this, so that vector code needs no remainder loop.
  static constexpr size_t kBlock = 32;

  size_t rows() const { return scales_.size(); }
  // 0 until a row has a vector.
  size_t dimension() const { return dimension_; }
  bool Has(size_t row) const { return scales_[row] != 0; }
  // How many rows have a vector.
  size_t Count() const { return rows() - std::ranges::count(scales_, 0.0F); }
  Embedding operator[](size_t row) const;

  // New rows have no vector.
  void Resize(size_t rows);
  // The first vector fixes the dimension, and the others must have it too.
  void Set(size_t row, Embedding vector);
  // Pads `vector` with zeros to a multiple of kBlock.
  void Set(size_t row, std::span<const float> vector);
  // The same, at a length of 1.
  void SetDirection(size_t row, std::span<const float> vector);

  // The dot product of `query` with each row, or with each of `rows`. 0 where either is missing.
  std::vector<float> Dots(Embedding query) const;
  std::vector<float> Dots(Embedding query, std::span<const uint32_t> rows) const;

  // Rows that may be near copies of `query`, found by the signs of 128 coordinates. At a cosine of
  // 0.95, about 13 of those differ, and the limit is six deviations above that.
  std::vector<uint32_t> LikelyCopies(Embedding query) const;

 private:
  void SetWithLength(size_t row, std::span<const float> vector, double length);
  std::vector<float> Scan(Embedding query, const uint32_t* rows, size_t count) const;

  size_t dimension_ = 0;
  std::vector<float> scales_;
  std::vector<int8_t> values_;
  std::vector<std::array<uint64_t, 2>> signs_;
};

}  // namespace faultgrid
