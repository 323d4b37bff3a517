#include "engine/localization/symptoms.h"

#include "engine/localization/auto/code_map.h"
#include "tests/engine/localization/runs.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Symptoms, AMessageEndsWhereItsTraceStarts) {
  EXPECT_EQ(MessageOf("Error: bad at index 3 at a.B.c(B.java:4) at a.D.e(D.java:9)"),
            "Error: bad at index 3");
  EXPECT_EQ(MessageOf("KeyError: 'a'\nFile \"x.py\", line 3"), "KeyError: 'a'");
}

TEST(Symptoms, FramesAreTheRunLinesOfTheRightFile) {
  const auto symptoms =
      ReadSymptoms(SpectrumOf({"1110-x at f(a.c:3) /home/src/a.c:1 lib/a.c:2 ba.c:2 a.c:4"}));
  EXPECT_THAT(symptoms[0].frames, ElementsAre(2, 0));
}

TEST(Symptoms, PythonListsItsInnermostFrameLast) {
  TestRun run = RunOf({"111-x\nFile \"/p/m.py\", line 1\nm.py:3: KeyError"});
  for (CodeLocation& location : run.locations) location.file = "m.py";
  EXPECT_THAT(ReadSymptoms(SpectrumOf(run))[0].frames, ElementsAre(2, 0));
}

TEST(Symptoms, ValuesThatPartInOneWayShareMarks) {
  const auto symptoms = ReadSymptoms(
      SpectrumOf({"1-expected:<a, 12> but was:<a; 12>", "1-expected:<bcd, 7> but was:<bcd; 7>",
                  "1-expected:<a, 12> but was:<a, 120>"}));
  EXPECT_GT(SharedCount(symptoms[0].marks, symptoms[1].marks),
            SharedCount(symptoms[0].marks, symptoms[2].marks));
}

TEST(Symptoms, FaultsAreRelatedByAMessageOrAFrame) {
  const auto symptoms =
      ReadSymptoms(SpectrumOf({"11-x", "11-x\na.c:2", "11-y\na.c:2", "11-", "11-"}));
  EXPECT_THAT(RelatedFaults(symptoms, {{0}, {1}, {2}, {3}, {4}}),
              ElementsAre(ElementsAre(1), ElementsAre(0, 2), ElementsAre(1), IsEmpty(), IsEmpty()));
}

TEST(Words, AreTheSameInAnyStyleOfName) {
  for (const char* name : {"testParseURLs2", "parse_url", "URLParse", "test_parse[urls]"}) {
    EXPECT_THAT(WordsOf(name), ElementsAre("parse", "url")) << name;
  }
}

}  // namespace
}  // namespace faultgrid
