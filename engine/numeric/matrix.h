#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace faultgrid {

// Numbers stored row by row.
class Matrix {
 public:
  // All zero.
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  std::span<double> operator[](size_t row) { return {values_.data() + row * columns_, columns_}; }
  std::span<const double> operator[](size_t row) const {
    return {values_.data() + row * columns_, columns_};
  }

 private:
  size_t rows_;
  size_t columns_;
  std::vector<double> values_;
};

}  // namespace faultgrid
