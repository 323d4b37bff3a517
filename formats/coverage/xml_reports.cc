#include "formats/coverage/xml_reports.h"

#include <pugixml.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "formats/coverage/reading.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

absl::Status Parse(absl::string_view bytes, const std::string& file_name,
                   pugi::xml_document& document) {
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (result) return absl::OkStatus();
  return InputError(file_name, LineAt(bytes, result.offset),
                    absl::StrCat("the XML is cut off or damaged (", result.description(), ")"),
                    kRecordAgain);
}

// The message on one line, then the trace.
std::string SymptomOf(pugi::xml_node problem, pugi::xml_node test) {
  const absl::string_view type = problem.attribute("type").value();
  std::string message = absl::StrReplaceAll(problem.attribute("message").value(), {{"\n", " "}});
  if (!absl::StrContains(message, type)) message = absl::StrCat(type, ": ", message);
  const absl::string_view trace = absl::StripAsciiWhitespace(problem.text().get());
  // CTest has only a word for a message, and the reason in the test's output.
  if (trace.empty() && absl::string_view(test.attribute("status").value()) == "fail") {
    return SymptomOfOutput(message == "Failed" ? "" : message,
                           test.child("system-out").text().get());
  }
  return absl::StrCat(message, message.empty() || trace.empty() ? "" : "\n", trace);
}

// Surefire's flakyFailure is an earlier try of a test that then passed, so it does not count.
TestOutcome OutcomeOf(pugi::xml_node test) {
  TestOutcome outcome{.suite = test.attribute("classname").value(),
                      .name = test.attribute("name").value()};
  // CTest repeats the name as the class.
  if (outcome.suite == outcome.name) outcome.suite.clear();
  const absl::string_view status = test.attribute("status").value();
  const pugi::xml_node problem =
      test.child("failure") ? test.child("failure") : test.child("error");
  if (problem) {
    outcome.verdict = Verdict::kFailed;
    outcome.symptom = SymptomOf(problem, test);
  } else if (test.child("skipped") || status == "notrun" || status == "disabled") {
    outcome.verdict = Verdict::kSkipped;
    // CTest's report has these as skipped, though CTest counts them as failed.
    const absl::string_view reason = test.child("skipped").attribute("message").value();
    if (reason == "Unable to find executable" || reason == "Required Files Missing") {
      outcome = {outcome.suite, outcome.name, Verdict::kFailed, std::string(reason)};
    }
  }
  return outcome;
}

void ReadJacocoPackage(pugi::xml_node package, size_t record, LineCoverage& coverage) {
  const absl::string_view folder = package.attribute("name").value();
  const auto file_of = [&](pugi::xml_attribute name) {
    return coverage.File(absl::StrCat(folder, folder.empty() ? "" : "/", name.value()));
  };
  for (const pugi::xml_node type : package.children("class")) {
    const uint32_t file = file_of(type.attribute("sourcefilename"));
    absl::string_view type_name = type.attribute("name").value();
    type_name.remove_prefix(type_name.rfind('/') + 1);
    for (const pugi::xml_node method : type.children("method")) {
      coverage.AddFunction(file, absl::StrCat(type_name, ".", method.attribute("name").value()),
                           method.attribute("line").as_uint(), 0);
    }
  }
  for (const pugi::xml_node source : package.children("sourcefile")) {
    const uint32_t file = file_of(source.attribute("name"));
    for (const pugi::xml_node entry : source.children("line")) {
      const uint32_t line = coverage.Line(file, entry.attribute("nr").as_uint());
      if (entry.attribute("ci").as_uint() > 0) coverage.Cover(record, line);
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<TestOutcome>> ReadJunit(absl::string_view bytes,
                                                   const std::string& file_name) {
  pugi::xml_document document;
  RETURN_IF_ERROR(Parse(bytes, file_name, document));
  std::vector<TestOutcome> outcomes;
  for (const pugi::xpath_node& found : document.select_nodes("/descendant::testcase")) {
    outcomes.push_back(OutcomeOf(found.node()));
  }
  return outcomes;
}

absl::Status ReadJacoco(absl::string_view bytes, const std::string& file_name,
                        absl::string_view origin, LineCoverage& coverage) {
  pugi::xml_document document;
  RETURN_IF_ERROR(Parse(bytes, file_name, document));
  const size_t record = coverage.Record("", origin);
  for (const pugi::xpath_node& found : document.select_nodes("/descendant::package")) {
    ReadJacocoPackage(found.node(), record, coverage);
    RETURN_IF_ERROR(coverage.CheckSize(file_name, 1));
  }
  return absl::OkStatus();
}

}  // namespace faultgrid
