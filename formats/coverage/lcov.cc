#include "formats/coverage/lcov.h"

#include <boost/core/demangle.hpp>
#include <charconv>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "formats/coverage/reading.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

// Removes a field that is a number, and its comma.
std::optional<uint32_t> TakeField(absl::string_view& text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || (end != text.end() && *end != ',')) return std::nullopt;
  text.remove_prefix(end - text.begin() + (end == text.end() ? 0 : 1));
  return number;
}

// Reads the lines from an SF to its end_of_record.
class Section {
 public:
  Section(LineCoverage& coverage, size_t record, absl::string_view path)
      : coverage_(coverage), record_(record), file_(coverage.File(path)) {}

  // False if the line is damaged. Branches and totals are of no use here.
  bool Read(absl::string_view line) {
    if (absl::ConsumePrefix(&line, "DA:")) return ReadLine(line);
    if (absl::ConsumePrefix(&line, "FN:")) {
      const std::optional<uint32_t> first = TakeField(line);
      const uint32_t last = TakeField(line).value_or(0);
      if (first) AddFunction(line, *first, last);
      return first.has_value();
    }
    // From lcov 2.2, FNL places a function and FNA names it.
    if (absl::ConsumePrefix(&line, "FNL:")) {
      const std::optional<uint32_t> index = TakeField(line);
      const std::optional<uint32_t> first = TakeField(line);
      if (index && first) extents_[*index] = {*first, TakeField(line).value_or(0)};
      return index && first;
    }
    if (absl::ConsumePrefix(&line, "FNA:")) {
      const auto extent = extents_.find(TakeField(line).value_or(UINT32_MAX));
      if (extent == extents_.end()) return false;
      AddFunction(line.substr(line.find(',') + 1), extent->second.first, extent->second.second);
      return true;
    }
    return line.front() == '#' ||
           (absl::ascii_isupper(line.front()) && absl::StrContains(line, ':'));
  }

 private:
  // A count can be huge, negative after a race between threads, or have an exponent.
  bool ReadLine(absl::string_view fields) {
    const std::optional<uint32_t> number = TakeField(fields);
    if (!number || fields.empty() || (!absl::ascii_isdigit(fields[0]) && fields[0] != '-')) {
      return false;
    }
    const uint32_t line = coverage_.Line(file_, *number);
    if (fields[0] != '0') coverage_.Cover(record_, line);
    return true;
  }

  void AddFunction(absl::string_view name, uint32_t first, uint32_t last) {
    if (coverage_.HasFunctionAt(file_, first)) return;
    std::string plain(name);
    if (absl::StartsWith(name, "_Z")) plain = boost::core::demangle(plain.c_str());
    coverage_.AddFunction(file_, plain, first, last);
  }

  LineCoverage& coverage_;
  size_t record_;
  uint32_t file_;
  absl::flat_hash_map<uint32_t, std::pair<uint32_t, uint32_t>> extents_;
};

}  // namespace

absl::Status ReadLcov(LineReader& file, absl::string_view origin, LineCoverage& coverage) {
  std::string test;
  std::optional<Section> section;
  while (file.NextFilled()) {
    absl::string_view line = file.line();
    bool fits = true;
    if (section && line == "end_of_record") {
      section.reset();
    } else if (absl::ConsumePrefix(&line, "TN:")) {
      test = std::string(absl::StripSuffix(absl::StripLeadingAsciiWhitespace(line), ",diff"));
    } else if (absl::ConsumePrefix(&line, "SF:") || absl::ConsumePrefix(&line, "KF:")) {
      if (section) return file.Error("the record before has no end_of_record", kRecordAgain);
      section.emplace(coverage, coverage.Record(test, origin), line);
    } else {
      fits = section ? section->Read(line) : line.front() == '#';
    }
    if (!fits) {
      return file.Error(absl::StrCat(Quoted(file.line()), " is damaged, or outside a record"),
                        kRecordAgain);
    }
    RETURN_IF_ERROR(coverage.CheckSize(file.file_name(), file.number()));
  }
  if (section) return file.Error("the file is cut off before its end_of_record", kRecordAgain);
  return file.status();
}

}  // namespace faultgrid
