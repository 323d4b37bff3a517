#include "formats/coverage/gzoltar.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "formats/coverage/reading.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

constexpr char kOneRun[] = "give whole files, all from one run";

absl::StatusOr<std::vector<CodeLocation>> ReadLocations(LineReader& spectra) {
  std::vector<CodeLocation> locations;
  while (spectra.NextFilled()) {
    if (locations.empty() && absl::EqualsIgnoreCase(spectra.line(), "name")) continue;
    locations.push_back(ParseLocation(spectra.line()));
    RETURN_IF_ERROR(CheckRunSize(0, locations.size(), spectra.file_name(), spectra.number()));
  }
  if (locations.empty()) return spectra.Error("the file names no location", kRecordAgain);
  RETURN_IF_ERROR(spectra.status());
  return locations;
}

// Reads whole words of cells as GZoltar writes them, "0 " or "1 ", four to a load. Returns how many
// cells it has read, and leaves the rest, or any other spacing, to the caller.
size_t ReadPlainCells(absl::string_view text, std::span<uint64_t> words) {
  constexpr uint64_t kDigitBits = 0x0001'0001'0001'0001;
  constexpr uint64_t kFourZeros = 0x2030'2030'2030'2030;
  // Multiplying by this gathers the four digit bits at the top.
  constexpr uint64_t kGather = 0x1000'2000'4000'8000;
  const size_t count = std::min(words.size(), text.size() / 128);
  for (size_t word = 0; word < count; ++word) {
    uint64_t bits = 0;
    uint64_t strays = 0;
    for (size_t part = 0; part < 16; ++part) {
      uint64_t cells = 0;
      std::memcpy(&cells, text.data() + word * 128 + part * 8, 8);
      cells ^= kFourZeros;
      strays |= cells;
      bits = bits >> 4 | (cells * kGather & 0xF000'0000'0000'0000);
    }
    if ((strays & ~kDigitBits) != 0) return word * 64;
    words[word] = bits;
  }
  return count * 64;
}

absl::StatusOr<RecordedTest> ReadRow(const LineReader& matrix, size_t width,
                                     const std::string& spectra_name) {
  absl::string_view text = matrix.line();
  if (text.back() != '+' && text.back() != '-') {
    return matrix.Error("the row does not end with + or -, so the file is cut off", kRecordAgain);
  }
  RecordedTest test{.failed = text.back() == '-', .covered = BitSet(width)};
  text.remove_suffix(1);
  size_t cells = ReadPlainCells(text, test.covered.words());
  bool follows_digit = false;
  for (const char c : text.substr(2 * cells)) {
    const bool is_digit = c == '0' || c == '1';
    if (is_digit ? follows_digit : c != ' ' && c != '\t') {
      return matrix.Error(absl::StrCat("cell ", cells + (follows_digit ? 0 : 1), " is not 0 or 1"),
                          "give GZoltar's matrix, with spaces between its cells");
    }
    if (c == '1' && cells < width) test.covered.Add(cells);
    cells += is_digit ? 1 : 0;
    follows_digit = is_digit;
  }
  if (cells == width) return test;
  return matrix.Error(absl::StrCat("the row has ", Counted(cells, "cell"), " but ", spectra_name,
                                   " names ", Counted(width, "location")),
                      kOneRun);
}

// "name,PASS,runtime,trace". Nothing is quoted, and both the name and the trace may hold commas.
std::optional<RecordedTest> ParseTest(absl::string_view line) {
  for (size_t comma = line.find(','); comma != line.npos; comma = line.find(',', comma + 1)) {
    const absl::string_view rest = line.substr(comma + 1);
    const absl::string_view word = absl::StripAsciiWhitespace(rest.substr(0, rest.find(',')));
    const bool failed = absl::EqualsIgnoreCase(word, "FAIL");
    if (!failed && !absl::EqualsIgnoreCase(word, "PASS")) continue;
    RecordedTest test{.name = std::string(line.substr(0, comma)), .failed = failed};
    const size_t runtime = rest.find(',');
    const size_t trace = runtime == rest.npos ? runtime : rest.find(',', runtime + 1);
    if (failed && trace != rest.npos) test.symptom = std::string(rest.substr(trace + 1));
    return test;
  }
  return std::nullopt;
}

absl::Status NameTests(LineReader& file, const std::string& matrix_name,
                       std::vector<RecordedTest>& tests) {
  size_t count = 0;
  while (file.NextFilled()) {
    std::optional<RecordedTest> named = ParseTest(file.line());
    if (!named && count == 0 && absl::StartsWithIgnoreCase(file.line(), "name,")) continue;
    if (!named) return file.Error("the line is not `name,PASS` or `name,FAIL`", kRecordAgain);
    if (count++ >= tests.size()) continue;
    RecordedTest& test = tests[count - 1];
    if (named->failed != test.failed) {
      return file.Error(absl::StrCat(Quoted(named->name), " has another outcome in row ", count,
                                     " of ", matrix_name),
                        kOneRun);
    }
    test.name = std::move(named->name);
    test.symptom = std::move(named->symptom);
  }
  if (count == tests.size()) return file.status();
  return file.Error(absl::StrCat("the file names ", Counted(count, "test"), " but ", matrix_name,
                                 " has ", Counted(tests.size(), "row")),
                    kOneRun);
}

}  // namespace

absl::StatusOr<TestRun> ReadGzoltar(LineReader& spectra, LineReader& matrix, LineReader* tests) {
  TestRun run;
  ASSIGN_OR_RETURN(run.locations, ReadLocations(spectra));
  while (matrix.NextFilled()) {
    RETURN_IF_ERROR(CheckRunSize(run.tests.size() + 1, run.locations.size(), matrix.file_name(),
                                 matrix.number()));
    ASSIGN_OR_RETURN(run.tests.emplace_back(),
                     ReadRow(matrix, run.locations.size(), spectra.file_name()));
    if (tests == nullptr) run.tests.back().name = absl::StrCat("test ", run.tests.size());
  }
  if (run.tests.empty()) return matrix.Error("the file has no row", kRecordAgain);
  RETURN_IF_ERROR(matrix.status());
  if (tests != nullptr) RETURN_IF_ERROR(NameTests(*tests, matrix.file_name(), run.tests));
  return run;
}

}  // namespace faultgrid
