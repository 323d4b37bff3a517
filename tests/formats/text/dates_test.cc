#include "formats/text/dates.h"

#include <gtest/gtest.h>

namespace faultgrid {
namespace {

// `date -u -d '2021-08-28 06:00' +%s`
constexpr int64_t kMorning = 1'630'130'400;

TEST(Dates, OneMomentInManySpellingsAndInAnyOrder) {
  DateReader reader(DayOrder::kDayFirst);
  for (const char* text :
       {"2021-08-28T06:00:00Z", "28/Aug/21 06:00", "28/Aug/2021 6:00 AM", "28.08.21 06:00",
        "2021-08-28T08:00:00.000+0200", "28/08/2021 06:00:00", "Aug 28, 2021 06:00", "1630130400",
        "1630130400000", "2021-08-28 06:00"}) {
    EXPECT_EQ(reader.Read(text), kMorning) << text;
  }
  EXPECT_EQ(DateReader(DayOrder::kMonthFirst).Read("8/28/21 6:00"), kMorning);
  EXPECT_EQ(FormatDate(kMorning), "2021-08-28T06:00:00Z");
}

TEST(Dates, WhatIsNoDateIsRefused) {
  for (const char* text :
       {"yesterday", "2021-02-30", "08/28/2021", "44436", "infinite-future", "2021-08-28x"}) {
    EXPECT_EQ(DateReader(DayOrder::kDayFirst).Read(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace faultgrid
