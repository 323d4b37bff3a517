// What the columns of a table are for: the label, the module's name, predictors.

#include <functional>

#include "absl/strings/str_cat.h"
#include "tests/support/tables.h"

namespace faultgrid {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsNan;
using ::testing::StartsWith;

// The columns loc, `name` and defective. Every third row is defective.
std::string WithColumn(const std::string& name, int rows,
                       const std::function<std::string(int row, bool defective)>& cell) {
  std::string text = absl::StrCat("loc,", name, ",defective\n");
  for (int row = 0; row < rows; ++row) {
    const bool defective = row % 3 == 0;
    absl::StrAppend(&text, row * 7 % 11, ",", cell(row, defective), defective ? ",Y\n" : ",N\n");
  }
  return text;
}

std::string CountOfDefects(int row, bool defective) {
  return absl::StrCat(defective ? 1 + row % 4 : 0);
}

TEST(Label, IsFoundWhereverItStandsAndTheNoteSaysHow) {
  const std::pair<std::string, std::string> cases[] = {
      {"Bug Count,loc\n3,1\n0,2\n", "'Bug Count': a count above 0 is defective."},
      {"isDefective,loc\ntrue,1\nfalse,2\n",
       "'isDefective': 'true' is defective and 'false' is clean."},
      {"faulty,loc\nY,1\nn,2\n", "'faulty': 'Y' is defective and 'n' is clean."},
      {"state,loc\nbuggy,1\nnon-buggy,2\n",
       "'state': 'buggy' is defective and 'non-buggy' is clean."},
      {"class,loc\n1,1\n0,2\n", "'class': a count above 0 is defective."},
      {"class,label,loc\nA,yes,1\nB,no,2\n", "'label': 'yes' is defective and 'no' is clean."},
      {"bugs,buggy,loc\n2,T,1\n0,F,2\n", "'buggy': 'T' is defective and 'F' is clean."},
  };
  for (const auto& [text, note] : cases) {
    const DefectTable table = TableOf(text);
    EXPECT_THAT(table.labels, ElementsAre(1, 0));
    EXPECT_THAT(PredictorNames(table), ElementsAre("loc"));
    EXPECT_THAT(table.notes, Contains("The label is " + note));
  }
}

TEST(Label, InDoubtTheErrorNamesTheOption) {
  for (const char* text :
       {"loc,is_test\n1,true\n2,false\n", "loc,bugs,defects\n1,0,1\n2,1,0\n",
        "loc,bugs\n1,0.03\n2,0\n", "loc,label\n1,-1\n2,1\n", "loc,bug\n1,yes\n2,no\n3,maybe\n"}) {
    EXPECT_THAT(RefusalOf(text), HasSubstr("--label")) << text;
  }
  EXPECT_THAT(RefusalOf("loc,bug\n1,0\n", {.label = "bugz"}), HasSubstr("'loc', 'bug'"));
}

TEST(Label, OptionsSettleIt) {
  const std::string text = "loc,Risk Level,n,bug\n1,HIGH,-1,0\n2,low,1.0,1\n3,mid,-1,2\n";
  EXPECT_THAT(TableOf(text, {.label = "risk_level", .positive = "high"}).labels,
              ElementsAre(1, 0, 0));
  EXPECT_THAT(TableOf(text, {.label = "n", .positive = "1"}).labels, ElementsAre(0, 1, 0));
  EXPECT_THAT(TableOf(text, {.label = "n", .positive = "> 0"}).labels, ElementsAre(0, 1, 0));
  // Two defects must not pass as clean.
  EXPECT_THAT(RefusalOf(text, {.positive = "1"}), StartsWith("t:4: '2' in column 'bug'"));
}

TEST(Label, BothClassesMustOccurButOneRowIsEnough) {
  EXPECT_THAT(RefusalOf("loc,bug\n1,0\n2,0\n"),
              StartsWith("t:1: no row is defective by column 'bug'; "));
  EXPECT_THAT(RefusalOf("loc,bug\n1,Y\n2,\n"),
              AllOf(HasSubstr("no row is clean"), HasSubstr("empty in 1 row")));
  EXPECT_THAT(TableOf("loc,bug\n1,0\n2,0\n3,1\n").labels, ElementsAre(0, 0, 1));
}

TEST(Label, RowsWithoutOneLeaveGaps) {
  const DefectTable table = TableOf("file,loc,bug\na,1,0\nb,2,?\nc,3,1\n");
  EXPECT_THAT(table.row_numbers, ElementsAre(1, 3));
  EXPECT_THAT(table.modules, ElementsAre("a", "c"));
  EXPECT_THAT(table.predictors[0].values, ElementsAre(1, 3));
  EXPECT_THAT(table.notes, Contains("Skipped 1 row without a label, starting on line 3."));
}

TEST(Roles, EmptyConstantAndRepeatedColumnsStay) {
  const DefectTable table = TableOf("gap,one,loc,loc,bug\n?,1,5,5,0\n?,1,5,5,1\n");
  EXPECT_THAT(PredictorNames(table), ElementsAre("gap", "one", "loc", "loc#2"));
  EXPECT_THAT(table.predictors[0].values, Each(IsNan()));
}

TEST(Roles, NamesIdsAndVersionsAreLeftOutWithANote) {
  const std::string text =
      ",name,version,name,commitId,valid,files,bug\n0,ant,1.3,a.A,71,1,4,0\n1,ant,1.3,a.B,18,0,2,"
      "1\n";
  const DefectTable table = TableOf(text);
  EXPECT_THAT(PredictorNames(table), ElementsAre("valid", "files"));
  EXPECT_THAT(table.modules, ElementsAre("a.A", "a.B"));
  for (const char* name : {"column 1", "name", "version", "commitId"}) {
    EXPECT_THAT(table.notes, Contains(StartsWith(absl::StrCat("Left out '", name, "'"))));
  }

  const DefectTable told =
      TableOf(text, {.module = "commitid", .ignore = {"FILES", "flies"}, .keep = {"version"}});
  EXPECT_THAT(PredictorNames(told), ElementsAre("version", "valid"));
  EXPECT_THAT(told.modules, ElementsAre("71", "18"));
  EXPECT_THAT(told.notes, Contains("There is no column 'flies' to ignore."));
  EXPECT_THAT(RefusalOf(text, {.module = "file"}), HasSubstr("--module"));
  EXPECT_THAT(RefusalOf(text, {.ignore = {"valid", "files"}}), HasSubstr("no column is left"));
}

TEST(Roles, AColumnThatNumbersTheRowsIsLeftOut) {
  const std::string text = WithColumn("x", 30, [](int row, bool) { return absl::StrCat(row + 1); });
  EXPECT_THAT(PredictorNames(TableOf(text)), ElementsAre("loc"));
}

TEST(Roles, ACopyOfTheLabelIsLeftOutUnlessAskedFor) {
  for (const std::string& text : {
           WithColumn("x", 30, CountOfDefects),
           WithColumn("x", 30, [](int, bool defective) { return defective ? "red" : "green"; }),
           WithColumn("x", 30,
                      [](int row, bool defective) { return defective ? absl::StrCat(row) : ""; }),
           WithColumn("x", 30,
                      [](int row, bool defective) {
                        return row == 1 ? "?" : CountOfDefects(row, defective);
                      }),
       }) {
    const DefectTable table = TableOf(text);
    EXPECT_THAT(PredictorNames(table), ElementsAre("loc"));
    EXPECT_THAT(table.notes, Contains("Left out 'x': it copies the label (--keep uses it)."));
    EXPECT_THAT(PredictorNames(TableOf(text, {.keep = {"x"}})), ElementsAre("loc", "x"));
  }
  EXPECT_THAT(PredictorNames(TableOf(WithColumn("defect_num", 4, CountOfDefects))),
              ElementsAre("loc"));
}

TEST(Roles, AStrongPredictorAndAChanceMatchStay) {
  for (const std::string& text : {
           WithColumn("x", 300,
                      [](int row, bool defective) {
                        return absl::StrCat(row % 50 + (defective ? 100 : 0));
                      }),
           WithColumn(
               "x", 300,
               [](int row, bool defective) { return CountOfDefects(row, defective || row == 1); }),
           WithColumn("x", 9, CountOfDefects),
       }) {
    EXPECT_THAT(PredictorNames(TableOf(text)), ElementsAre("loc", "x"));
  }
}

TEST(Roles, ACompleteDescriptionLeavesNothingToDecide) {
  const DefectTable table = TableOf(
      WithColumn("id", 30, CountOfDefects),
      {.label = "defective", .positive = "Y", .ignore = {"loc"}, .ignore_is_complete = true});
  EXPECT_THAT(PredictorNames(table), ElementsAre("id"));
  EXPECT_THAT(table.notes, IsEmpty());
}

}  // namespace
}  // namespace faultgrid
