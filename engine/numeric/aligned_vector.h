#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <vector>

namespace faultgrid {

// Holds SIMD vectors. The standard allocator is compiled for the baseline CPU, where it would not
// align the wider ones.
template <typename T>
using AlignedVector = std::vector<T, boost::alignment::aligned_allocator<T, 64>>;

}  // namespace faultgrid
