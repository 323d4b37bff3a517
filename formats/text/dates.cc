#include "formats/text/dates.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace faultgrid {
namespace {

constexpr int64_t kYear2200 = 7'258'118'400;
constexpr size_t kLongestDate = 48;

// The commonest first. A space stands for any number of them, or none.
std::vector<std::string> Patterns(DayOrder order) {
  std::vector<std::string> days = {"%E4Y-%m-%d",     "%E4Y/%m/%d",  "%E4Y.%m.%d",
                                   "%a, %d %b %E4Y", "%b %d, %E4Y", "%b %d %E4Y"};
  for (const char* year : {"%E4Y", "%y"}) {
    for (const char* mark : {"/", "-", " "})
      days.push_back(absl::StrCat("%d", mark, "%b", mark, year));
    days.push_back(absl::StrCat("%d.%m.", year));
    for (const char* mark : {"/", "-"}) {
      const bool day_first = order == DayOrder::kDayFirst;
      days.push_back(
          absl::StrCat(day_first ? "%d" : "%m", mark, day_first ? "%m" : "%d", mark, year));
    }
  }
  std::vector<std::string> patterns;
  for (const std::string& day : days) {
    for (const char* time : {"%ET%H:%M:%E*S %Ez", "", " %H:%M", " %H:%M:%E*S", "%ET%H:%M:%E*S",
                             "%ET%H:%M", "%ET%H:%M %Ez", " %H:%M:%E*S %Ez", " %H:%M:%E*S UTC",
                             " %H:%M:%E*S GMT", " %I:%M %p", " %I:%M:%S %p"}) {
      patterns.push_back(day + time);
    }
  }
  return patterns;
}

}  // namespace

std::optional<int64_t> DateReader::Read(absl::string_view text) {
  static const std::vector<std::string> patterns[] = {Patterns(DayOrder::kDayFirst),
                                                      Patterns(DayOrder::kMonthFirst)};
  const auto if_sound = [](int64_t seconds) {
    return seconds >= 0 && seconds < kYear2200 ? std::optional(seconds) : std::nullopt;
  };
  if (text.size() > kLongestDate) return std::nullopt;
  if (int64_t number = 0; absl::SimpleAtoi(text, &number)) {
    if (text.size() == 13) return if_sound(number / 1000);
    return text.size() == 10 ? if_sound(number) : std::nullopt;
  }
  const std::vector<std::string>& own = patterns[static_cast<int>(order_)];
  for (size_t tried = 0; tried < own.size(); ++tried) {
    const size_t next = (last_pattern_ + tried) % own.size();
    absl::Time time;
    if (!absl::ParseTime(own[next], text, &time, nullptr)) continue;
    if (const auto seconds = if_sound(absl::ToUnixSeconds(time))) {
      last_pattern_ = next;
      return seconds;
    }
  }
  return std::nullopt;
}

std::string FormatDate(int64_t seconds) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(seconds),
                          absl::UTCTimeZone());
}

}  // namespace faultgrid
