#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

namespace faultgrid {

// Numbers stored row by row.
class Matrix {
 public:
  Matrix() = default;
  // All zero.
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  std::span<double> operator[](size_t row) { return {values_.data() + row * columns_, columns_}; }
  std::span<const double> operator[](size_t row) const {
    return {values_.data() + row * columns_, columns_};
  }

  static auto Fields(auto& self) { return std::tie(self.rows_, self.columns_, self.values_); }
  // Must hold before a matrix that was read from bytes is used. `columns` is above zero.
  bool HasShape(size_t rows, size_t columns) const {
    return rows_ == rows && columns_ == columns && values_.size() / columns == rows;
  }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<double> values_;
};

}  // namespace faultgrid
