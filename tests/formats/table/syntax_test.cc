// How tables are spelled: delimited text, numbers, ARFF, and the limits.

#include <cmath>

#include "absl/strings/str_cat.h"
#include "formats/text/number.h"
#include "tests/support/tables.h"

namespace faultgrid {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::StartsWith;

std::string Repeated(const std::string& text, size_t times) {
  std::string repeated;
  for (size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

TEST(Delimited, EveryWayOfSavingGivesTheSameTable) {
  for (const char* text : {
           "file,loc,rate,bug\né.c,1200,0.5,2\nb.c,7,-1.25,0\n",
           "\uFEFFfile,loc,rate,bug\r\né.c,1200,0.5,2\r\nb.c,7,-1.25,0",
           "file,loc,rate,bug\ré.c,1200,0.5,2\rb.c,7,-1.25,0\r",
           "file\tloc\trate\tbug\né.c\t1,200\t0.5\t2\nb.c\t7\t-1.25\t0\n",
           "file;loc;rate;bug\né.c;1.200;0,5;2\nb.c;7;-1,25;0\n",
           "file,loc,rate,bug\né.c,1\u202F200,\"0,5\",2\nb.c,7,\"\u22121,25\",0\n",
           "sep=|\nfile|loc|rate|bug\né.c|1'200|50%|2.0\nb.c|+7|-125e-2|0.0\n",
           " FILE , Loc ,Rate, BUG \n é.c\u00A0, 1200 , 0.5 ,2\nb.c,7,-1.25, 0\n",
           "\nfile,loc,rate,bug\n\né.c,1200,0.5,2\n,,,\n  \nb.c,7,-1.25,0\n\n",
           "Metrics, second draft\nfile,loc,rate,bug\né.c,1200,0.5,2\nb.c,7,-1.25,0\n",
           "Report;;;\nYear;2024;;\n;;;\nfile;loc;rate;bug\né.c;1200;0,5;2\nb.c;7;-1,25;0\n",
           ",file,loc,rate,bug,\n,é.c,1200,0.5,2,\n,b.c,7,-1.25,0,,\n,Sum:,1207,,2\n",
           "file,loc,rate,bug\né.c,1200,0.5,2\nb.c,7,-1.25,0\nTotal,1207,-0.75,2\n",
           "\"file\",\"loc\",rate,bug\n\"é.c\", \"1,200\" ,\"0.5\",\"2\"\nb.c,7,-1.25,0\n",
           "bug,loc,rate,file\n2,1200,.5,é.c\n0,7,-1.25,b.c\n",
       }) {
    SCOPED_TRACE(text);
    const DefectTable table = TableOf(text);
    EXPECT_THAT(table.modules, ElementsAre("é.c", "b.c"));
    EXPECT_THAT(table.labels, ElementsAre(1, 0));
    EXPECT_THAT(table.row_numbers, ElementsAre(1, 2));
    ASSERT_EQ(table.predictors.size(), 2);
    EXPECT_THAT(table.predictors[0].values, ElementsAre(1200, 7));
    EXPECT_THAT(table.predictors[1].values, ElementsAre(0.5, -1.25));
  }
}

TEST(Delimited, QuotedCellsHoldAnythingAndLinesAreStillCounted) {
  const std::string text =
      "name,loc,bug\n\"f(a, \"\"b\"\")\",1,0\n\"two\r\nlines\",2,1\ng(\"c\"),3,0\n";
  EXPECT_THAT(TableOf(text).modules, ElementsAre("f(a, \"b\")", "two\nlines", "g(\"c\")"));
  EXPECT_THAT(RefusalOf(text + "h,many,0\n"), StartsWith("t:6: 'many' in column 'loc'"));
}

TEST(Delimited, BytesThatAreNotUtf8AreSpelledOut) {
  const DefectTable table = TableOf("file,gr\xF6,os,bug\n\xE9,1,\xFF,0\n\xE8,2,\xFF,1\n");
  EXPECT_THAT(table.modules, ElementsAre("\\xE9", "\\xE8"));
  EXPECT_THAT(PredictorNames(table), ElementsAre("gr\\xF6", "os"));
  EXPECT_THAT(table.predictors[1].categories, ElementsAre("\\xFF"));
}

TEST(Delimited, KnowsTheWordsForMissing) {
  for (const char* word : {"", "?", "NA", "n/a", "NaN", "null", "None", "#DIV/0!", "-"}) {
    const DefectTable table = TableOf(absl::StrCat("loc,bug\n", word, ",1\n4,0\n5,1\n"));
    EXPECT_THAT(table.predictors[0].values, ElementsAre(IsNan(), 4, 5)) << word;
    EXPECT_THAT(table.notes, Contains("Read 1 value as missing, in 'loc'."));
  }
}

TEST(Delimited, WordsBecomeSortedCategories) {
  const Column column = TableOf("os,bug\nnone,1\nbsd,0\n?,0\nbsd,1\n").predictors[0];
  EXPECT_THAT(column.categories, ElementsAre("bsd", "none"));
  EXPECT_THAT(column.values, ElementsAre(1, 0, IsNan(), 0));
}

TEST(Delimited, ColumnsMayBeNamedByNumbers) {
  EXPECT_THAT(PredictorNames(TableOf("0,1,bug\n5,6,0\n7,8,1\n")), ElementsAre("0", "1"));
}

TEST(Numbers, AnAmbiguousColumnFollowsTheOthersOrIsRefused) {
  const auto first = [](const std::string& text) { return TableOf(text).predictors[0].values[0]; };
  EXPECT_EQ(first("a,bug\n1.234,1\n2,0\n"), 1.234);
  EXPECT_EQ(first("a;bug\n1.234;1\n2.5;0\n"), 1.234);
  EXPECT_EQ(first("a;b;bug\n1.234;0.5;1\n2;1;0\n"), 1.234);
  EXPECT_EQ(first("version;a;b;bug\n1.3;1.234;0,5;1\n1.3;2;1;0\n"), 1234);
  EXPECT_THAT(RefusalOf("a;bug\n2;0\n1.234;1\n"), StartsWith("t:3: '1.234' in column 'a' may be"));
  EXPECT_THAT(RefusalOf("a,bug\n\"1,234\",1\n2,0\n"),
              StartsWith("t:2: '1,234' in column 'a' may be"));
  EXPECT_THAT(RefusalOf("a;b;c;bug\n1.234;0,5;0.5;1\n2;1;1;0\n"), HasSubstr("may be"));
  EXPECT_THAT(RefusalOf("a;bug\n0,5;0\n1.5;1\n"),
              StartsWith("t:3: '1.5' in column 'a' does not fit"));
}

TEST(Numbers, OnlyWellFormedOnesAreRead) {
  EXPECT_EQ(ParseNumber("12,34,567.5", DecimalMark::kPoint), 1234567.5);
  EXPECT_EQ(ParseNumber("-1.234.567,5", DecimalMark::kComma), -1234567.5);
  EXPECT_EQ(ParseNumber("12345678901", DecimalMark::kPoint), 12345678901);
  for (const char* text :
       {"", ".", "1,23", "0,123", "1234,567", "1,234 567", "1.2.3", "1.22.333", "1 2", "+-1", "--1",
        "0x10", "inf", "1e999", "12 ms", "%", "2024-01-02"}) {
    EXPECT_TRUE(std::isnan(ParseNumber(text, DecimalMark::kPoint))) << text;
  }
}

TEST(Arff, ReadsWhatWekaReads) {
  const DefectTable table = TableOf(R"(% A comment
@RELATION 'a table'
@attribute file string
@Attribute 'lines of code' INTEGER [0,99]
@attribute seen date "yyyy-MM-dd"
@attribute os{NA, '?', "a b"} % another
@attribute c {Y,N}
@data
'it\'s', 1e1, 2024-01-02, '?', N
b ? ? ? Y {1}
{0 c, 3 "a b", 4 N}
{0 d, 1 4}
)");
  EXPECT_THAT(table.modules, ElementsAre("it's", "b", "c", "d"));
  EXPECT_THAT(table.labels, ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(PredictorNames(table), ElementsAre("lines of code", "os"));
  EXPECT_THAT(table.predictors[0].values, ElementsAre(10, IsNan(), 0, 4));
  EXPECT_THAT(table.predictors[1].categories, ElementsAre("NA", "?", "a b"));
  EXPECT_THAT(table.predictors[1].values, ElementsAre(1, IsNan(), 2, 0));
}

TEST(BadTables, NameTheLineTheProblemAndARemedy) {
  const std::string arff = "@relation r\n@attribute a real\n@attribute bug {Y,N}\n@data\n1,Y\n";
  const std::pair<std::string, std::string> cases[] = {
      {"", "t:1: the file is empty"},
      {"\n\nloc,bug\n", "t:3: the table has a header but no rows"},
      {"loc bug\n1 0\n", "t:1: the table has only one column"},
      {"1,2,buggy\n3,4,clean\n", "t:1: the first row holds numbers"},
      {"a,b,bug\n1,2,0\n3,1\n", "t:3: the row has 2 cells but the header on line 1 has 3"},
      {"a,b,bug\n1,5,2,5,0\n3,5,4,5,1\n", "t:2: the row has 5 cells"},
      {"a,bug\n1,0\n\"2,1\n3,0\n", "t:3: the row's quotes do not pair up"},
      {"a,bug\n1,0\n\"2\"x,1\n\"3\",0\n", "t:3: the row's quotes do not pair up"},
      {"a,bug\nlots,0\n2,1\n", "t:2: 'lots' in column 'a' is not a finite number"},
      {"a,bug\n1,0\n\x1B[2J,1\n", "t:3: '\\x1B[2J' in column"},
      {"\xFF\xFEl", "t:1: the file is in UTF-16"},
      {std::string("PK\3\4\n\0", 6), "t:2: the file holds a null byte"},
      {"@relation r\n@attribute a real\n", "t:2: the file ends before @data"},
      {"@relation r\n@attribute a relational\n", "t:2: cannot read the type 'relational'"},
      {"@relation r\n@attribute a {x,y\n", "t:2: the list of values does not end"},
      {arff + ",N\n", "t:6: the row has 1 value for 2 attributes"},
      {arff + "2,maybe\n", "t:6: 'maybe' in column 'bug' is not one of 'Y', 'N'"},
      {arff + "two,N\n", "t:6: 'two' in column 'a' is not a finite number"},
      {arff + "2,'N\n", "t:6: the line has a stray quote"},
      {arff + "2,N,{3}\n", "t:6: weights are not supported"},
      {arff + "{1 N, 0 2}\n", "t:6: cannot read the sparse row"},
      {arff + "{2 N}\n", "t:6: cannot read the sparse row"},
  };
  for (const auto& [text, error] : cases) {
    EXPECT_THAT(RefusalOf(text), AllOf(StartsWith(error), HasSubstr("; ")));
  }
}

TEST(BadTables, EveryTruncationIsReadOrRefusedWithALine) {
  for (const std::string text : {"sep=;\r\n\"a\"\"\";b;bug\r\n\"1 234,5\";é;Y\n-2%;x;N\nSum;;\n",
                                 "@relation r\n@attribute 'a\\'' real\n@attribute c {Y,'N'}\n"
                                 "@data\n{0 1,1 N} {1}\n2,Y % end"}) {
    for (size_t size = 0; size < text.size(); ++size) {
      EXPECT_THAT(RefusalOf(text.substr(0, size)), testing::MatchesRegex("(t:[1-9]: .+; .+)?"));
    }
  }
}

TEST(Limits, AreStatedWhenPassed) {
  EXPECT_THAT(RefusalOf(Repeated("a,", 10'000) + "bug\n"), HasSubstr("limit of 10,000"));
  EXPECT_THAT(RefusalOf("a,bug\n" + Repeated(",", 20'000)),
              HasSubstr("t:2: the table has more columns"));
  EXPECT_THAT(RefusalOf("a,bug\n" + Repeated("1,0\n", 2'000'001)),
              StartsWith("t:2000002: the table has more rows"));
  std::string texts = "text,bug\n";
  for (int i = 0; i < 257; ++i) absl::StrAppend(&texts, "w", i, ",", i % 2, "\n");
  EXPECT_THAT(RefusalOf(texts, {.keep = {"text"}}), HasSubstr("limit of 256"));
}

}  // namespace
}  // namespace faultgrid
