#pragma once

namespace faultgrid {

inline constexpr const char* kVersion = "0.1.0";

}  // namespace faultgrid
