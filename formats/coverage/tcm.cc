#include "formats/coverage/tcm.h"

#include <charconv>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/coverage/reading.h"

namespace faultgrid {
namespace {

// "name OUTCOME exception". A name may hold spaces.
absl::StatusOr<RecordedTest> ReadTest(const LineReader& file) {
  const absl::string_view line = file.line();
  for (const absl::string_view word : absl::StrSplit(line, absl::ByAnyChar(" \t"))) {
    const size_t start = word.data() - line.data();
    if (start == 0 || (word != "PASSED" && word != "FAILED" && word != "ERROR")) continue;
    return RecordedTest{
        .name = std::string(absl::StripAsciiWhitespace(line.substr(0, start))),
        .failed = word != "PASSED",
        .symptom = std::string(absl::StripAsciiWhitespace(line.substr(start + word.size())))};
  }
  return file.Error("the test has no outcome", "write PASSED, FAILED or ERROR after its name");
}

std::optional<size_t> TakeNumber(absl::string_view& text) {
  size_t number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc()) return std::nullopt;
  while (end != text.end() && (*end == ' ' || *end == '\t')) ++end;
  text.remove_prefix(end - text.begin());
  return number;
}

// Pairs of a location's index and how often it ran.
absl::StatusOr<BitSet> ReadRow(const LineReader& file, size_t width) {
  BitSet covered(width);
  for (absl::string_view rest = file.line(); !rest.empty();) {
    const std::optional<size_t> location = TakeNumber(rest);
    const std::optional<size_t> count = TakeNumber(rest);
    if (!location || !count) {
      return file.Error("the row is not pairs of an index and a count", kRecordAgain);
    }
    if (*location >= width) {
      return file.Error(absl::StrCat("the row has the index ", *location, " but #uuts names ",
                                     Counted(width, "location")),
                        "number them from 0");
    }
    if (*count > 0) covered.Add(*location);
  }
  return covered;
}

// A blank line is a test that ran nothing, so only the count of tests says where the matrix ends.
absl::Status ReadMatrix(LineReader& file, TestRun& run) {
  if (run.tests.empty() || run.locations.empty()) {
    return file.Error("#matrix does not follow #tests and #uuts", "put those two before it");
  }
  for (size_t row = 0; row < run.tests.size(); ++row) {
    if (!file.Next()) {
      return file.Error(absl::StrCat("the matrix ends after ", Counted(row, "row"),
                                     " but #tests has ", run.tests.size()),
                        kRecordAgain);
    }
    ASSIGN_OR_RETURN(run.tests[row].covered, ReadRow(file, run.locations.size()));
  }
  if (!file.NextFilled() || absl::StartsWith(file.line(), "#")) return file.status();
  return file.Error(
      absl::StrCat("the matrix has more rows than the ", run.tests.size(), " that #tests has"),
      "give each test one row");
}

bool IsSectionHeader(absl::string_view line) {
  return line == "#tests" || line == "#uuts" || line == "#matrix" || line == "#groups" ||
         line == "#metadata";
}

}  // namespace

absl::StatusOr<TestRun> ReadTcm(LineReader& file) {
  TestRun run;
  std::string section;
  while (file.NextFilled()) {
    const absl::string_view line = file.line();
    if (IsSectionHeader(line)) {
      section = std::string(line);
    } else if (section == "#tests") {
      ASSIGN_OR_RETURN(run.tests.emplace_back(), ReadTest(file));
    } else if (section == "#uuts") {
      run.locations.push_back(ParseLocation(line.substr(0, line.find(" | "))));
    }
    RETURN_IF_ERROR(
        CheckRunSize(run.tests.size(), run.locations.size(), file.file_name(), file.number()));
    if (section != "#matrix") continue;
    RETURN_IF_ERROR(ReadMatrix(file, run));
    return run;
  }
  return file.Error("the file ends before its #matrix", kRecordAgain);
}

}  // namespace faultgrid
