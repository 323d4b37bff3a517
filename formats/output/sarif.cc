#include "formats/output/sarif.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/digest.h"
#include "base/version.h"
#include "formats/text/unique_names.h"
#include "formats/text/utf8.h"

namespace faultgrid {
namespace {

using Json = nlohmann::ordered_json;

constexpr char kSchema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

// Braces would make placeholders, and brackets links.
Json Message(absl::string_view text) {
  return {{"text", absl::StrReplaceAll(
                       Printable(text),
                       {{"{", "{{"}, {"}", "}}"}, {"[", "\\["}, {"]", "\\]"}, {"\\", "\\\\"}})}};
}

// No path can pass for a scheme, a host, a query or a fragment.
std::string UriOf(absl::string_view file) {
  std::string path = absl::StrReplaceAll(file, {{"\\", "/"}});
  while (absl::StartsWith(path, "./")) path.erase(0, 2);
  std::string uri = absl::StartsWith(path, "/") ? "file://" : "";
  if (path.size() > 2 && absl::ascii_isalpha(path[0]) && path.compare(1, 2, ":/") == 0) {
    uri = "file:///" + path.substr(0, 2);
    path.erase(0, 2);
  }
  for (const char c : path) {
    if (absl::ascii_isalnum(c) || absl::StrContains("/-._~", c)) {
      uri += c;
    } else {
      absl::StrAppendFormat(&uri, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

Json LocationOf(const Finding& finding) {
  // GitHub needs a region, and shows a finding about a whole file at its first line.
  Json location = {{"physicalLocation",
                    {{"artifactLocation", {{"uri", UriOf(finding.file)}}},
                     {"region", {{"startLine", std::max<size_t>(finding.line.value_or(1), 1)}}}}}};
  if (!finding.logical_name.empty()) {
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", ValidUtf8(finding.logical_name)}});
  }
  return location;
}

Json JsonOf(std::monostate /*empty*/) { return nullptr; }
Json JsonOf(const std::string& text) { return ValidUtf8(text); }
Json JsonOf(int64_t number) { return number; }
Json JsonOf(double number) { return number; }

Json PropertiesOf(const Finding& finding) {
  Json properties = {{"rank", finding.rank}};
  for (const auto& [name, cell] : finding.properties) {
    properties[ValidUtf8(name)] = std::visit([](const auto& value) { return JsonOf(value); }, cell);
  }
  return properties;
}

Json ResultsOf(const SarifRule& rule, std::span<const Finding> findings) {
  size_t last_rank = 1;
  for (const Finding& finding : findings) last_rank = std::max(last_rank, finding.rank);
  UniqueNames places;
  Json results = Json::array();
  for (const Finding& finding : findings) {
    // An alert keeps its identity from run to run while its rank and message change.
    const std::string place = places.Claim(absl::StrCat(UriOf(finding.file), " ",
                                                        finding.logical_name.empty()
                                                            ? absl::StrCat(finding.line.value_or(0))
                                                            : finding.logical_name));
    results.push_back({
        {"ruleId", rule.id},
        {"ruleIndex", 0},
        {"level", "note"},
        // SARIF's rank falls from 100.
        {"rank", 100.0 * (last_rank + 1 - std::max<size_t>(finding.rank, 1)) / last_rank},
        {"message", Message(finding.message)},
        {"locations", Json::array({LocationOf(finding)})},
        {"partialFingerprints",
         {{"primaryLocationLineHash", absl::StrCat(Digest::Of(place).Hex().substr(0, 16), ":1")}}},
        {"properties", PropertiesOf(finding)},
    });
  }
  return results;
}

}  // namespace

void WriteSarif(const SarifRule& rule, std::span<const Finding> findings, std::ostream& out) {
  const Json descriptor = {{"id", rule.id},
                           {"shortDescription", Message(rule.title)},
                           {"fullDescription", Message(rule.description)},
                           {"help", Message(rule.help)}};
  const Json driver = {
      {"name", "faultgrid"}, {"version", kVersion}, {"rules", Json::array({descriptor})}};
  const Json run = {{"tool", {{"driver", driver}}},
                    {"automationDetails", {{"id", absl::StrCat(rule.id, "/")}}},
                    {"results", ResultsOf(rule, findings)}};
  const Json log = {{"$schema", kSchema}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  out << log.dump(2, ' ', /*ensure_ascii=*/true) << '\n';
}

}  // namespace faultgrid
