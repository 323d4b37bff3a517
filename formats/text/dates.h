#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace faultgrid {

// How to read 01/02/2024.
enum class DayOrder { kDayFirst, kMonthFirst };

// Reads the dates of one column, which is quickest when they are written alike.
class DateReader {
 public:
  explicit DateReader(DayOrder order) : order_(order) {}

  // Seconds since 1970 of a date with or without a time, as ISO 8601, Jira or a spreadsheet writes
  // it. Without a zone it is in UTC. Empty for anything else, and for years outside 1970 to 2199.
  std::optional<int64_t> Read(absl::string_view text);

 private:
  DayOrder order_;
  size_t last_pattern_ = 0;
};

// Such as "2024-03-12T14:15:00Z".
std::string FormatDate(int64_t seconds);

}  // namespace faultgrid
