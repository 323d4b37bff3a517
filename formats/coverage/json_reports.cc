#include "formats/coverage/json_reports.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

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

using Json = nlohmann::json;

// Parses `document`, a part of `text`, and turns what nlohmann-json throws into an InputError.
absl::Status WithJson(absl::string_view text, absl::string_view document,
                      const std::string& file_name,
                      absl::FunctionRef<absl::Status(const Json&)> read) {
  const size_t start = document.data() - text.data();
  try {
    return read(Json::parse(document.begin(), document.end()));
  } catch (const Json::parse_error& error) {
    return InputError(file_name, LineAt(text, start + error.byte - 1),
                      "the JSON is cut off or damaged", kRecordAgain);
  } catch (const Json::exception& error) {
    const absl::string_view what = error.what();
    return InputError(
        file_name, LineAt(text, start),
        absl::StrCat("the report is not as its tool writes it:", what.substr(what.find(']') + 1)),
        kRecordAgain);
  }
}

const std::string& TextIn(const Json& value) { return value.get_ref<const std::string&>(); }

GcovObject ReadGcovDocument(const Json& document, LineCoverage& coverage) {
  GcovObject object{.data_file = document.value("data_file", "")};
  const std::filesystem::path folder = document.value("current_working_directory", "");
  for (const Json& source : document.at("files")) {
    const std::string& spelling = TextIn(source.at("file"));
    const uint32_t file = coverage.File((folder / spelling).lexically_normal().string(), spelling);
    for (const Json& function : source.at("functions")) {
      coverage.AddFunction(file, TextIn(function.at("demangled_name")), function.at("start_line"),
                           function.at("end_line"));
    }
    for (const Json& entry : source.at("lines")) {
      const uint32_t line = coverage.Line(file, entry.at("line_number"));
      if (entry.at("count").get<double>() != 0) object.covered.push_back(line);
    }
  }
  return object;
}

// From coverage.py 7.6, a file lists its functions, each with its lines.
void ReadPythonFunctions(const Json& functions, uint32_t file, LineCoverage& coverage) {
  for (const auto& [name, function] : functions.items()) {
    std::vector<uint32_t> lines = function.at("executed_lines");
    for (const Json& line : function.at("missing_lines")) lines.push_back(line);
    if (name.empty() || lines.empty()) continue;
    coverage.AddFunction(file, name, std::ranges::min(lines), std::ranges::max(lines));
  }
}

absl::Status ReadPythonReport(const Json& report, const std::string& file_name,
                              LineCoverage& coverage) {
  if (!report.at("meta").value("show_contexts", false)) {
    return InputError(file_name, 1, "the report does not say which test ran a line",
                      "write it with `coverage json --show-contexts`, or give the .coverage file");
  }
  for (const auto& [path, source] : report.at("files").items()) {
    const uint32_t file = coverage.File(path);
    if (source.contains("functions")) ReadPythonFunctions(source["functions"], file, coverage);
    for (const auto& [key, contexts] : source.at("contexts").items()) {
      uint32_t number = 0;
      if (!absl::SimpleAtoi(key, &number) || number == 0) continue;
      for (const Json& context : contexts) {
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
    RETURN_IF_ERROR(WithJson(text, document, file_name, [&](const Json& json) {
      objects.push_back(ReadGcovDocument(json, coverage));
      return coverage.CheckSize(file_name, 1);
    }));
  }
  return objects;
}

absl::Status ReadCoveragePyJson(absl::string_view text, const std::string& file_name,
                                LineCoverage& coverage) {
  return WithJson(text, text, file_name,
                  [&](const Json& json) { return ReadPythonReport(json, file_name, coverage); });
}

}  // namespace faultgrid
