#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "engine/data/dataset.h"
#include "engine/data/encoding.h"

// Code metrics are so skewed that a few large modules would decide every fit. So each value is
// replaced by its normal score: where its place among the training rows lies on a bell curve. One
// byte holds that.

namespace faultgrid {

// That of the median, and of a missing value.
inline constexpr uint8_t kMiddleCode = 128;

// In standard deviations.
inline double ScoreOfCode(uint8_t code) { return (code - kMiddleCode) / 40.0; }

// A code for each feature of some rows, stored row by row.
class Codes {
 public:
  // Vector code may read this far beyond the end of any row.
  static constexpr size_t kPadding = 32;

  Codes(size_t rows, size_t width) : width_(width), codes_(rows * width + kPadding) {}

  size_t rows() const { return (codes_.size() - kPadding) / width_; }
  size_t width() const { return width_; }
  size_t padded_width() const { return width_ + kPadding; }
  std::span<uint8_t> operator[](size_t row) { return {&codes_[row * width_], width_}; }
  std::span<const uint8_t> operator[](size_t row) const { return {&codes_[row * width_], width_}; }

 private:
  size_t width_;
  std::vector<uint8_t> codes_;
};

class NormalScores {
 public:
  NormalScores() = default;
  // Looks at `rows` alone.
  NormalScores(std::span<const Column> columns, std::span<const Row> rows);

  Codes Apply(std::span<const Column> columns, std::span<const Row> rows) const;

  size_t width() const { return encoding_.size(); }
  uint32_t ColumnOf(size_t feature) const { return encoding_[feature].column; }

  static auto Fields(auto& self) { return std::tie(self.encoding_, self.scales_); }
  // Must hold before scores that were read from bytes are used.
  bool Fit(std::span<const Column> columns) const;

 private:
  // A value has the code of the number of steps that lie below it.
  struct Scale {
    std::vector<double> steps;
    std::vector<uint8_t> codes;

    static auto Fields(auto& self) { return std::tie(self.steps, self.codes); }
  };

  static Scale ScaleOf(std::vector<double> values);

  Encoding encoding_;
  // Per feature.
  std::vector<Scale> scales_;
};

}  // namespace faultgrid
