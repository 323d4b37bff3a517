#include "formats/text/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace faultgrid {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// Most metrics are small whole numbers, which need none of the care for rounding.
double ParseDigits(absl::string_view text) {
  if (text.empty() || text.size() > std::numeric_limits<int>::digits10) return kNotANumber;
  int value = 0;
  for (const char c : text) {
    if (c < '0' || c > '9') return kNotANumber;
    value = 10 * value + (c - '0');
  }
  return value;
}

double ParsePlain(absl::string_view text, DecimalMark mark) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, value,
      fast_float::parse_options(fast_float::chars_format::general, static_cast<char>(mark)));
  if (error != std::errc() || stop != end || !std::isfinite(value)) return kNotANumber;
  return value;
}

// The digits of a whole number. Groups are of three; those before the last may be of two, as in
// India's 12,34,567.
std::optional<std::string> Ungrouped(absl::string_view whole) {
  const size_t separator = whole.find_first_not_of("0123456789");
  if (separator == absl::string_view::npos) return std::string(whole);
  const std::vector<absl::string_view> groups = absl::StrSplit(whole, whole[separator]);
  if (separator < 1 || separator > 3 || whole[0] == '0' || groups.back().size() != 3) {
    return std::nullopt;
  }
  const bool regular = std::all_of(groups.begin() + 1, groups.end() - 1, [&](auto group) {
    return group.size() == 3 || (group.size() == 2 && whole[separator] == ',');
  });
  if (!regular) return std::nullopt;
  return absl::StrJoin(groups, "");
}

// Rewrites what ParsePlain does not take, and tries again.
double ParseDecorated(absl::string_view original, DecimalMark mark) {
  constexpr size_t kLongest = 64;
  if (original.size() > kLongest ||
      std::none_of(original.begin(), original.end(), absl::ascii_isdigit)) {
    return kNotANumber;
  }
  const std::string ascii = absl::StrReplaceAll(
      original,
      {{"\u2212", "-"}, {"\u2019", "'"}, {"\u00A0", " "}, {"\u2009", " "}, {"\u202F", " "}});
  absl::string_view text = ascii;
  const bool percent = absl::ConsumeSuffix(&text, "%");
  text = absl::StripTrailingAsciiWhitespace(text);
  const bool negative = !absl::ConsumePrefix(&text, "+") && absl::ConsumePrefix(&text, "-");

  const char* const whole_characters =
      mark == DecimalMark::kPoint ? "0123456789 '," : "0123456789 '.";
  const absl::string_view whole = text.substr(0, text.find_first_not_of(whole_characters));
  const absl::string_view rest = text.substr(whole.size());
  const std::optional<std::string> digits = Ungrouped(whole);
  if (!digits || absl::StartsWith(rest, "-")) return kNotANumber;
  return ParsePlain(absl::StrCat(negative ? "-" : "", *digits, rest, percent ? "e-2" : ""), mark);
}

}  // namespace

double ParseNumber(absl::string_view text, DecimalMark mark) {
  double value = ParseDigits(text);
  if (std::isnan(value)) value = ParsePlain(text, mark);
  return std::isnan(value) ? ParseDecorated(text, mark) : value;
}

std::optional<double> ParseNumberWithEitherMark(absl::string_view text) {
  for (const DecimalMark mark : {DecimalMark::kPoint, DecimalMark::kComma}) {
    if (const double value = ParseNumber(text, mark); !std::isnan(value)) return value;
  }
  return std::nullopt;
}

}  // namespace faultgrid
