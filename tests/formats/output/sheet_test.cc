#include "formats/output/sheet.h"

#include <sstream>

#include "tests/support/tables.h"

namespace faultgrid {
namespace {

std::string Written(const Sheet& sheet, SheetFormat format) {
  std::ostringstream out;
  WriteSheet(sheet, format, out);
  return out.str();
}

Sheet Scores() {
  return {"my scores",
          {{"table"}, {"rows"}, {"auc", 2}},
          {{"é, it's", int64_t{-12}, 0.1 + 0.2}, {"表", {}, -0.001}, {"b", int64_t{3}, kMissing}}};
}

TEST(Sheet, AlignsTextLeftAndNumbersRight) {
  EXPECT_EQ(Written(Scores(), SheetFormat::kTable),
            "table    rows   auc\n"
            "é, it's   -12  0.30\n"
            "表          -  0.00\n"
            "b           3     -\n");
}

TEST(Sheet, FormatsForProgramsKeepEveryDigit) {
  EXPECT_EQ(Written(Scores(), SheetFormat::kCsv),
            "table,rows,auc\n\"é, it's\",-12,0.30000000000000004\n表,,-0.001\nb,3,\n");
  EXPECT_EQ(Written(Scores(), SheetFormat::kTsv),
            "table\trows\tauc\né, it's\t-12\t0.30000000000000004\n表\t\t-0.001\nb\t3\t\n");
  EXPECT_EQ(Written(Scores(), SheetFormat::kJson), R"([
  {"table": "\u00e9, it's", "rows": -12, "auc": 0.30000000000000004},
  {"table": "\u8868", "rows": null, "auc": -0.001},
  {"table": "b", "rows": 3, "auc": null}
]
)");
  EXPECT_EQ(Written({}, SheetFormat::kJson), "[]\n");
  EXPECT_EQ(Written(Scores(), SheetFormat::kArff), R"(@relation 'my scores'

@attribute table {'é, it\'s','表',b}
@attribute rows numeric
@attribute auc numeric

@data
'é, it\'s',-12,0.30000000000000004
'表',?,-0.001
b,3,?
)");
}

TEST(Sheet, TextStaysText) {
  const Sheet sheet{"", {{"x"}}, {{"=1+1"}, {" @A1"}, {"a\tb\n\x1B[0m\xFF"}, {"\"q\""}}};
  const std::string expected = "x\n'=1+1\n' @A1\na\\x09b\\x0A\\x1B[0m\\xFF\n\"\"\"q\"\"\"\n";
  EXPECT_EQ(Written(sheet, SheetFormat::kCsv), expected);
  EXPECT_EQ(Written(sheet, SheetFormat::kTsv), expected);
  EXPECT_EQ(Printable("é\u009B"), "é\\xC2\\x9B");
}

TEST(Sheet, TheTableReaderReadsItBack) {
  const Sheet sheet{"t",
                    {{"module"}, {"x"}, {"bugs"}},
                    {{"a \"b\", {c}; 5% \\", 1e-300, int64_t{2}}, {"d", 1.0 / 3, int64_t{0}}}};
  for (const SheetFormat format : {SheetFormat::kCsv, SheetFormat::kTsv, SheetFormat::kArff}) {
    const DefectTable table = TableOf(Written(sheet, format));
    EXPECT_THAT(table.modules, testing::ElementsAre("a \"b\", {c}; 5% \\", "d"));
    EXPECT_THAT(table.predictors[0].values, testing::ElementsAre(1e-300, 1.0 / 3));
  }
}

}  // namespace
}  // namespace faultgrid
