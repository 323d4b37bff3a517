#include "formats/coverage/json_reports.h"

#include <simdjson.h>

#include <algorithm>
#include <filesystem>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "formats/coverage/coverage_py.h"
#include "formats/coverage/reading.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

// A run of C++ tests gives gigabytes of JSON, so this reader takes the faster library.
using Json = simdjson::dom::element;
using Array = simdjson::dom::array;
using Object = simdjson::dom::object;

// Parses `document`, a part of `text`, and turns what simdjson throws into an InputError.
absl::Status WithJson(absl::string_view text, absl::string_view document,
                      const std::string& file_name, absl::FunctionRef<absl::Status(Json)> read) {
  const size_t start = document.data() - text.data();
  simdjson::dom::parser parser;
  Json root;
  if (parser.parse(document.data(), document.size()).get(root) != simdjson::SUCCESS) {
    return InputError(file_name, LineAt(text, start + document.size()),
                      "the JSON that ends here is cut off or damaged", kRecordAgain);
  }
  try {
    return read(root);
  } catch (const simdjson::simdjson_error& error) {
    return InputError(file_name, LineAt(text, start),
                      absl::StrCat("the report is not as its tool writes it (", error.what(), ")"),
                      kRecordAgain);
  }
}

absl::string_view View(std::string_view text) { return {text.data(), text.size()}; }
absl::string_view TextIn(Json value) { return View(value.get_string().value()); }
uint32_t NumberIn(Json value) { return value.get_uint64().value(); }

GcovObject ReadGcovDocument(Json document, LineCoverage& coverage) {
  GcovObject object;
  constexpr char kFolder[] = "current_working_directory";
  const std::filesystem::path folder =
      std::string(document[kFolder].is_string() ? TextIn(document[kFolder]) : "");
  for (const Json source : Array(document["files"])) {
    const std::string spelling(TextIn(source["file"]));
    const uint32_t file = coverage.File((folder / spelling).lexically_normal().string(), spelling);
    for (const Json function : Array(source["functions"])) {
      coverage.AddFunction(file, TextIn(function["demangled_name"]),
                           NumberIn(function["start_line"]), NumberIn(function["end_line"]));
    }
    for (const Json entry : Array(source["lines"])) {
      const uint32_t line = coverage.Line(file, NumberIn(entry["line_number"]));
      if (entry["count"].get_double().value() != 0) object.covered.push_back(line);
    }
  }
  return object;
}

// From coverage.py 7.6, a file lists its functions, each with its lines.
void ReadPythonFunctions(Object functions, uint32_t file, LineCoverage& coverage) {
  for (const auto [name, function] : functions) {
    std::vector<uint32_t> lines;
    for (const char* kind : {"executed_lines", "missing_lines"}) {
      for (const Json line : Array(function[kind])) lines.push_back(NumberIn(line));
    }
    if (name.empty() || lines.empty()) continue;
    coverage.AddFunction(file, View(name), std::ranges::min(lines), std::ranges::max(lines));
  }
}

absl::Status ReadPythonReport(Json report, const std::string& file_name, LineCoverage& coverage) {
  if (!report["meta"]["show_contexts"].get_bool().value()) {
    return InputError(file_name, 1, "the report does not say which test ran a line",
                      "write it with `coverage json --show-contexts`, or give the .coverage file");
  }
  for (const auto [path, source] : Object(report["files"])) {
    const uint32_t file = coverage.File(View(path));
    if (source["functions"].is_object()) ReadPythonFunctions(source["functions"], file, coverage);
    for (const auto [key, contexts] : Object(source["contexts"])) {
      uint32_t number = 0;
      if (!absl::SimpleAtoi(View(key), &number) || number == 0) continue;
      for (const Json context : Array(contexts)) {
        const absl::string_view test = TestOfContext(TextIn(context));
        if (test.empty()) continue;
        coverage.Cover(coverage.Record(test, ""), coverage.Line(file, number));
        RETURN_IF_ERROR(coverage.CheckSize(file_name, 1));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<GcovObject>> ReadGcovJson(absl::string_view text,
                                                     const std::string& file_name,
                                                     LineCoverage& coverage) {
  std::vector<GcovObject> objects;
  absl::string_view rest = absl::StripAsciiWhitespace(text);
  while (!rest.empty()) {
    // Within a document that is laid out over lines, a brace is indented.
    const absl::string_view document = rest.substr(0, rest.find("\n{"));
    rest = absl::StripLeadingAsciiWhitespace(rest.substr(document.size()));
    RETURN_IF_ERROR(WithJson(text, document, file_name, [&](Json json) {
      objects.push_back(ReadGcovDocument(json, coverage));
      return coverage.CheckSize(file_name, 1);
    }));
  }
  return objects;
}

absl::Status ReadCoveragePyJson(absl::string_view text, const std::string& file_name,
                                LineCoverage& coverage) {
  return WithJson(text, text, file_name,
                  [&](Json json) { return ReadPythonReport(json, file_name, coverage); });
}

}  // namespace faultgrid
