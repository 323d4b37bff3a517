#include "engine/localization/symptoms.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/wording.h"

namespace faultgrid {
namespace {

constexpr size_t kNone = absl::string_view::npos;
constexpr size_t kMaxMessageBytes = 1000;

bool IsLetter(char c) { return absl::ascii_isalpha(c) || c == '_'; }

// Removes a word, a number or one sign.
absl::string_view TakeToken(absl::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  size_t end = std::min<size_t>(1, text.size());
  while (end < text.size() && ((IsLetter(text[0]) && IsLetter(text[end])) ||
                               (absl::ascii_isdigit(text[0]) && absl::ascii_isdigit(text[end])))) {
    ++end;
  }
  const absl::string_view token = text.substr(0, end);
  text.remove_prefix(end);
  return token;
}

// All numbers are alike.
absl::string_view KindOf(absl::string_view token) {
  return !token.empty() && absl::ascii_isdigit(token[0]) ? "0" : token;
}

// Where the value ends that `text` starts with, in quotes or in JUnit's angle brackets.
size_t EndOfValue(absl::string_view text) {
  if (text[0] == '<') return text.find('>');
  if (text[0] != '"' && text[0] != '\'') return kNone;
  for (size_t i = 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[0]) return i;
  }
  return kNone;
}

// One fault gives many wrong values, but they tend to part from the right ones in the same way.
void AddDifference(absl::string_view one, absl::string_view other,
                   std::vector<std::string>& marks) {
  const size_t parting = std::ranges::mismatch(one, other).in2 - other.begin();
  marks.push_back(absl::StrCat("sign ", other.substr(parting, 1)));
  marks.emplace_back(one.size() == other.size()  ? "as long"
                     : one.size() < other.size() ? "longer"
                                                 : "shorter");
  absl::string_view before;
  absl::string_view left = TakeToken(one);
  absl::string_view right = TakeToken(other);
  for (; left == right && !left.empty(); left = TakeToken(one), right = TakeToken(other)) {
    before = left;
  }
  marks.push_back(absl::StrCat("after ", KindOf(before)));
  marks.push_back(absl::StrCat("left ", KindOf(left)));
  marks.push_back(absl::StrCat("right ", KindOf(right)));
  marks.push_back(absl::StrCat("both ", KindOf(left), " ", KindOf(right)));
}

std::vector<std::string> MarksOf(absl::string_view message) {
  std::string form = "form ";
  std::vector<absl::string_view> values;
  while (!(message = absl::StripLeadingAsciiWhitespace(message)).empty()) {
    const size_t end = EndOfValue(message);
    if (end == kNone) {
      absl::StrAppend(&form, KindOf(TakeToken(message)));
      continue;
    }
    values.push_back(message.substr(1, end - 1));
    message.remove_prefix(end + 1);
    form += '"';
  }
  std::vector<std::string> marks = {form};
  if (values.size() >= 2) AddDifference(values[values.size() - 2], values.back(), marks);
  return marks;
}

absl::string_view BaseName(absl::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

// Finds the locations that a stack trace names.
class FrameFinder {
 public:
  explicit FrameFinder(const Spectrum& spectrum) : spectrum_(spectrum) {}

  // A frame is `path:12`, or Python's `"path", line 12`.
  std::vector<uint32_t> FramesOf(size_t failure) {
    const absl::string_view text = spectrum_.failures()[failure].symptom;
    std::vector<uint32_t> frames;
    for (size_t at = 0; (at = text.find_first_of(":\"", at)) != kNone; ++at) {
      absl::string_view rest = text.substr(at);
      uint32_t line = 0;
      if (!absl::ConsumePrefix(&rest, ":") && !absl::ConsumePrefix(&rest, "\", line ")) continue;
      if (std::from_chars(rest.begin(), rest.end(), line).ec != std::errc()) continue;
      const size_t start = text.substr(0, at).find_last_of(" \t\n(\":") + 1;
      Add(text.substr(start, at - start), line, spectrum_.BlocksOfFailure(failure), frames);
    }
    if (!frames.empty() && absl::EndsWith(spectrum_.locations()[frames[0]].file, ".py")) {
      std::ranges::reverse(frames);
    }
    return frames;
  }

 private:
  void Add(absl::string_view path, uint32_t line, const BitSet& run,
           std::vector<uint32_t>& frames) {
    if (!absl::StrContains(path, '.')) return;
    const std::vector<CodeLocation>& locations = spectrum_.locations();
    if (by_line_.empty()) {
      for (uint32_t i = 0; i < locations.size(); ++i) by_line_.emplace_back(locations[i].line, i);
      std::ranges::sort(by_line_);
    }
    while (absl::ConsumePrefix(&path, "../") || absl::ConsumePrefix(&path, "./")) continue;
    using Entry = std::pair<uint32_t, uint32_t>;
    for (const Entry& entry : std::ranges::equal_range(by_line_, line, {}, &Entry::first)) {
      const std::string& file = locations[entry.second].file;
      if (run.Has(spectrum_.BlockOf(entry.second)) && BaseName(file) == BaseName(path) &&
          (absl::EndsWith(file, path) || absl::EndsWith(path, file))) {
        frames.push_back(entry.second);
        return;
      }
    }
  }

  const Spectrum& spectrum_;
  // Lines with their locations, rising. Empty until a trace needs it.
  std::vector<std::pair<uint32_t, uint32_t>> by_line_;
};

}  // namespace

absl::string_view MessageOf(absl::string_view text) {
  text = FirstBytes(text.substr(0, text.find('\n')), kMaxMessageBytes);
  // GZoltar puts Java's frames on the same line: " at pkg.Class.method(File.java:12)".
  for (size_t at = 0; (at = text.find(" at ", at)) != kNone; ++at) {
    const absl::string_view frame = text.substr(at + 4, text.find(' ', at + 4) - at - 4);
    if (absl::StrContains(frame, '(') && frame.find('.') < frame.find('(')) {
      text = text.substr(0, at);
    }
  }
  return absl::StripAsciiWhitespace(text);
}

std::vector<Symptom> ReadSymptoms(const Spectrum& spectrum) {
  std::vector<Symptom> symptoms(spectrum.failures().size());
  FrameFinder finder(spectrum);
  absl::flat_hash_map<std::string, uint32_t> numbers;
  for (size_t failure = 0; failure < symptoms.size(); ++failure) {
    Symptom& symptom = symptoms[failure];
    symptom.message = std::string(MessageOf(spectrum.failures()[failure].symptom));
    symptom.frames = finder.FramesOf(failure);
    std::vector<std::string> marks = MarksOf(symptom.message);
    for (const uint32_t frame : symptom.frames) marks.push_back(absl::StrCat("frame ", frame));
    for (std::string& mark : marks) {
      symptom.marks.push_back(numbers.try_emplace(std::move(mark), numbers.size()).first->second);
    }
    MakeSet(symptom.marks);
  }
  return symptoms;
}

std::vector<std::vector<uint32_t>> RelatedFaults(const std::vector<Symptom>& symptoms,
                                                 const std::vector<FailureGroup>& faults) {
  std::vector<std::vector<absl::string_view>> messages(faults.size());
  std::vector<std::vector<uint32_t>> frames(faults.size());
  for (size_t fault = 0; fault < faults.size(); ++fault) {
    for (const uint32_t failure : faults[fault]) {
      const Symptom& symptom = symptoms[failure];
      if (!symptom.message.empty()) messages[fault].emplace_back(symptom.message);
      frames[fault].insert(frames[fault].end(), symptom.frames.begin(), symptom.frames.end());
    }
    MakeSet(messages[fault]);
    MakeSet(frames[fault]);
  }
  std::vector<std::vector<uint32_t>> related(faults.size());
  for (uint32_t one = 0; one < faults.size(); ++one) {
    for (uint32_t other = 0; other < faults.size(); ++other) {
      const double shared = SharedCount(messages[one], messages[other]) +
                            SharedCount(frames[one], frames[other]) +
                            SharedCount(faults[one], faults[other]);
      if (one != other && shared > 0) related[one].push_back(other);
    }
  }
  return related;
}

}  // namespace faultgrid
