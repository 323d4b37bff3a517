#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace faultgrid {

// The texts of a row's or a column's cells, packed end to end. At most 4 GiB in all.
class Cells {
 public:
  void Add(absl::string_view cell) {
    text_.append(cell.data(), cell.size());
    bounds_.push_back(static_cast<uint32_t>(text_.size()));
  }

  // Keeps the memory.
  void Clear() {
    text_.clear();
    bounds_.resize(1);
  }

  size_t size() const { return bounds_.size() - 1; }
  absl::string_view operator[](size_t index) const {
    return {text_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
  }
  absl::string_view all_text() const { return text_; }

 private:
  std::string text_;
  std::vector<uint32_t> bounds_ = {0};
};

}  // namespace faultgrid
