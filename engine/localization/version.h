#pragma once

namespace faultgrid {

// It must change whenever the output of any method or measure of localization does.
inline constexpr char kLocalizationVersion[] = "2";

}  // namespace faultgrid
