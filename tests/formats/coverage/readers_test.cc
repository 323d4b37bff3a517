#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "formats/coverage/gzoltar.h"
#include "formats/coverage/json_reports.h"
#include "formats/coverage/lcov.h"
#include "formats/coverage/reading.h"
#include "formats/coverage/tcm.h"
#include "formats/coverage/xml_reports.h"
#include "tests/support/status.h"

namespace faultgrid {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Each test as "name- 0 2": its outcome, and the locations that it runs.
std::vector<std::string> Described(const std::vector<RecordedTest>& tests) {
  std::vector<std::string> texts;
  for (const RecordedTest& test : tests) {
    std::string& text = texts.emplace_back(test.name + (test.failed ? "-" : "+"));
    test.covered.ForEach([&](uint32_t location) { absl::StrAppend(&text, " ", location); });
  }
  return texts;
}

// Three bytes at a time, so that every line spans chunks.
LineReader FileOf(const std::string& name, const std::string& text) {
  return {[text, at = size_t{0}]() mutable {
            return absl::string_view(text).substr(std::min(std::exchange(at, at + 3), text.size()),
                                                  3);
          },
          name};
}

absl::StatusOr<TestRun> Gzoltar(const std::string& spectra, const std::string& matrix,
                                const std::string& tests = "") {
  LineReader files[] = {FileOf("spectra", spectra), FileOf("matrix", matrix),
                        FileOf("tests", tests)};
  return ReadGzoltar(files[0], files[1], tests.empty() ? nullptr : &files[2]);
}

absl::StatusOr<TestRun> Tcm(const std::string& text) {
  LineReader file = FileOf("a.tcm", text);
  return ReadTcm(file);
}

absl::Status Lcov(const std::string& text, LineCoverage& coverage) {
  LineReader file = FileOf("a.info", text);
  return ReadLcov(file, "a", coverage);
}

TEST(Gzoltar, NamesAndTracesMayHoldCommas) {
  const TestRun run =
      Must(Gzoltar("name\r\np.q$A$B#f(int,int):7\r\n$C#g():9\r\n", "1 0 -\r\n1 1 +",
                   "name,outcome,runtime,stacktrace\nT#a[1,2],FAIL,5,x, y\nT#b,PASS,5,\n"));
  EXPECT_THAT(Described(run.tests), ElementsAre("T#a[1,2]- 0", "T#b+ 0 1"));
  EXPECT_EQ(run.tests[0].symptom, "x, y");
  EXPECT_EQ(run.locations[0].file, "p/q/A.java");
  EXPECT_EQ(run.locations[0].function, "A$B.f(int,int)");
  EXPECT_EQ(run.locations[1].file, "C.java");
}

TEST(Gzoltar, ReadsEveryCellOfAWideRowInTheOlderLayout) {
  std::string spectra;
  std::string row;
  std::string expected = "test 1-";
  for (int i = 0; i < 200; ++i) {
    absl::StrAppend(&spectra, "p.A#", i + 1, "\n");
    row += i % 7 == 0 ? "1 " : "0 ";
    if (i % 7 == 0) absl::StrAppend(&expected, " ", i);
  }
  const TestRun run = Must(Gzoltar(spectra, row + "-"));
  EXPECT_THAT(Described(run.tests), ElementsAre(expected));
  EXPECT_EQ(run.locations[4].line, 5);
  row[130] = '2';
  EXPECT_THAT(ErrorOf(Gzoltar(spectra, row + "-")), StartsWith("matrix:1: cell 66 is not"));
}

TEST(Gzoltar, RefusesFilesThatAreCutOffOrDisagree) {
  const std::string spectra = "name\na.c:1\na.c:2\n";
  EXPECT_THAT(ErrorOf(Gzoltar(spectra, "1 0 -\n1 0")), StartsWith("matrix:2: "));
  EXPECT_THAT(ErrorOf(Gzoltar(spectra, "1 0 1 -\n")), StartsWith("matrix:1: the row has 3 cells"));
  EXPECT_THAT(ErrorOf(Gzoltar(spectra, "1 0 -\n1 1 +\n", "a,FAIL\n")),
              StartsWith("tests:1: the file names 1 test but matrix has 2 rows"));
  EXPECT_THAT(ErrorOf(Gzoltar(spectra, "1 0 -\n", "a,PASS\n")), HasSubstr("another outcome"));
}

TEST(Tcm, ABlankRowIsATestThatRanNothing) {
  const std::string head =
      "#tests\na PASSED\nb c FAILED\nd ERROR Boom\n\n#uuts\nx | 0\ny\n\n#matrix\n";
  const TestRun run = Must(Tcm(head + "0 1 1 3\n\n1 1\n"));
  EXPECT_THAT(Described(run.tests), ElementsAre("a+ 0 1", "b c-", "d- 1"));
  EXPECT_EQ(run.locations[0].name, "x");
  EXPECT_THAT(ErrorOf(Tcm(head + "0 1\n")), StartsWith("a.tcm:11: the matrix ends after 1 row"));
  EXPECT_THAT(ErrorOf(Tcm(head + "0 1\n2 1\n\n")), StartsWith("a.tcm:12: the row has the index 2"));
}

TEST(Lcov, ReadsBothFormsOfFunctionsAndRefusesACutOffRecord) {
  LineCoverage coverage;
  Must(
      Lcov("TN:t\nSF:a.c\nFN:1,_Z1fi\nFNL:0,5,6\nFNA:0,1,g\nDA:2,1\nDA:6,0\nBRDA:2,0,0,-\nend_of_"
           "record\n",
           coverage));
  EXPECT_EQ(coverage.records()[0].covered.Count(), 1);
  const std::vector<CodeLocation> locations = coverage.TakeLocations();
  EXPECT_EQ(locations[0].function, "f(int)");
  EXPECT_EQ(locations[1].function, "g");
  EXPECT_THAT(std::string(Lcov("TN:t\nSF:a.c\nDA:2,1\n", coverage).message()),
              StartsWith("a.info:3: "));
}

TEST(Json, ACutOffReportIsRefusedWithItsLine) {
  LineCoverage coverage;
  EXPECT_THAT(ErrorOf(ReadGcovJson("{\"files\": []}\n{\"files\": [", "a.json", coverage)),
              StartsWith("a.json:2: "));
}

TEST(Junit, ExpandsNoEntityOfItsOwnOrFromOutside) {
  const auto outcomes = Must(ReadJunit(
      R"(<!DOCTYPE t [<!ENTITY a SYSTEM "secret.txt"><!ENTITY b "inner">]>
         <testsuite><testcase name="t"><failure>&a;&b;&lt;</failure></testcase></testsuite>)",
      "a.xml"));
  EXPECT_EQ(outcomes[0].symptom, "&a;&b;<");
  EXPECT_THAT(ErrorOf(ReadJunit("<testsuite>\n<testcase name=", "a.xml")), StartsWith("a.xml:2: "));
}

TEST(Outcomes, EachTestIsMatchedOnceWithItsFinalOutcome) {
  LineCoverage coverage;
  int line = 0;
  for (const char* name : {"S_retried", "S_flaky", "S_skipped", "S_a_b_1_", "stranger"}) {
    Must(Lcov(absl::StrCat("TN:", name, "\nSF:a.c\nDA:", ++line, ",1\nend_of_record\n"), coverage));
  }
  const auto tries = Must(ReadJunit(R"(<testsuites><testsuite><testsuite>
      <testcase classname="S" name="retried"><failure/></testcase>
      <testcase classname="S" name="retried"/>
      <testcase classname="S" name="flaky"><flakyFailure/></testcase>
      <testcase classname="S" name="skipped"><skipped/></testcase>
      <testcase classname="S" name="a-b[1]"><error/><rerunError/></testcase>
      <testcase classname="S" name="disabled" status="notrun"/>
      <testcase classname="S" name="uncovered"><failure/></testcase>
      </testsuite></testsuite></testsuites>)",
                                    "a.xml"));
  std::vector<std::string> notes;
  EXPECT_THAT(Described(Must(JoinOutcomes(coverage.records(), tries, notes))),
              ElementsAre("S.retried+ 0", "S.flaky+ 1", "S.a-b[1]- 3", "S.uncovered-"));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("stranger")));
}

TEST(Outcomes, ASymptomStartsWithWhatGoogleTestSaysFirst) {
  EXPECT_THAT(SymptomOfOutput("",
                              "[ RUN      ] S.t\na.cc:3: Failure\nValue of: x\n  Actual: 1\n"
                              "a.cc:4: Failure\nlater\n[  FAILED  ] S.t\n"),
              StartsWith("Value of: x Actual: 1\n"));
  EXPECT_THAT(SymptomOfOutput("SEGFAULT", "[ RUN      ] S.t\n"), StartsWith("SEGFAULT\n"));
}

}  // namespace
}  // namespace faultgrid
