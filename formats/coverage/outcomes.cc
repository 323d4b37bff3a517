#include "formats/coverage/outcomes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

// A name is cut into its last parts at most so often.
constexpr size_t kMaxTails = 16;

// A test that failed and then broke in its teardown is listed twice, and the first says more.
std::vector<TestOutcome> FinalOutcomes(std::vector<TestOutcome> tries) {
  std::vector<TestOutcome> outcomes;
  absl::flat_hash_map<std::string, size_t> index;
  for (TestOutcome& one : tries) {
    const auto [entry, is_new] = index.try_emplace(one.FullName(), outcomes.size());
    if (is_new) outcomes.emplace_back();
    TestOutcome& last = outcomes[entry->second];
    if (!is_new && one.verdict == Verdict::kSkipped) continue;
    if (last.verdict != Verdict::kFailed || one.verdict != Verdict::kFailed) last = std::move(one);
  }
  return outcomes;
}

// `tests/test_a.py::Suite::test_b` and `pkg.Suite#test_b()` become names with dots only.
std::string Dotted(absl::string_view name) {
  return absl::StrReplaceAll(
      name, {{".py::", "."}, {"::", "."}, {"#", "."}, {"/", "."}, {"\\", "."}, {"()", ""}});
}

// As lcov and safe file names spell it: a run of other signs is one underscore.
std::string WordSigns(absl::string_view name) {
  std::string spelled;
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) {
      spelled += c;
    } else if (!spelled.empty() && spelled.back() != '_') {
      spelled += '_';
    }
  }
  if (!spelled.empty() && spelled.back() == '_') spelled.pop_back();
  return spelled;
}

// The same, sign for sign, which keeps more names apart.
std::string Underscored(absl::string_view name) {
  std::string spelled(name);
  std::ranges::replace_if(spelled, [](char c) { return !absl::ascii_isalnum(c); }, '_');
  return spelled;
}

std::string AsItIs(absl::string_view name) { return std::string(name); }

// coverage.py's own contexts name a function, and not its parameters.
std::string WithoutParameters(absl::string_view name) {
  return std::string(name.substr(0, name.find('[')));
}

// a.b.c, b.c and c. The dots among a test's parameters do not count.
std::vector<absl::string_view> Tails(absl::string_view name) {
  std::vector<absl::string_view> tails = {name};
  for (size_t dot = 0; tails.size() < kMaxTails && (dot = name.find_first_of(".[")) != name.npos &&
                       name[dot] == '.';) {
    tails.push_back(name = name.substr(dot + 1));
  }
  return tails;
}

// Matches in passes, the strictest first. What one pass has matched takes no part in the later.
class Matcher {
 public:
  Matcher(const std::vector<CoverageRecord>& records, const std::vector<TestOutcome>& outcomes)
      : tests_of_record_(records.size()), matched_(outcomes.size()) {
    for (const TestOutcome& outcome : outcomes) test_names_.push_back(outcome.FullName());
    std::vector<std::string> exact(records.size());
    std::ranges::transform(records, exact.begin(), &CoverageRecord::name);
    Pass(exact, AsItIs, /*by_tails=*/false);
    for (std::string& name : test_names_) name = Dotted(name);
    // The format's name for a record, else its file's, else its folder's.
    std::array<std::vector<std::string>, 3> names;
    for (const CoverageRecord& record : records) {
      const size_t slash = record.origin.rfind('/');
      names[0].push_back(Dotted(record.name));
      names[1].push_back(Dotted(record.origin));
      names[2].push_back(slash == std::string::npos ? "" : Dotted(record.origin.substr(0, slash)));
    }
    for (const std::vector<std::string>& record_names : names) {
      for (const bool by_tails : {false, true}) {
        for (const auto spell : {AsItIs, Underscored, WordSigns, WithoutParameters}) {
          Pass(record_names, spell, by_tails);
        }
      }
    }
  }

  // More than one where the record's name cannot tell them apart.
  const std::vector<size_t>& TestsOf(size_t record) const { return tests_of_record_[record]; }

 private:
  // `by_tails`, either name may lack the other's first parts.
  void Pass(const std::vector<std::string>& record_names, std::string (*spell)(absl::string_view),
            bool by_tails) {
    using Index = absl::flat_hash_map<std::string, std::vector<size_t>>;
    Index whole;
    Index tails;
    for (size_t test = 0; test < test_names_.size(); ++test) {
      if (matched_[test]) continue;
      whole[spell(test_names_[test])].push_back(test);
      if (!by_tails) continue;
      for (const auto tail : Tails(test_names_[test])) tails[spell(tail)].push_back(test);
    }
    for (size_t record = 0; record < record_names.size(); ++record) {
      const auto look_up = [&](const Index& index, absl::string_view name) {
        if (name.empty() || !tests_of_record_[record].empty()) return;
        const auto found = index.find(spell(name));
        if (found != index.end() && !found->first.empty()) tests_of_record_[record] = found->second;
      };
      look_up(by_tails ? tails : whole, record_names[record]);
      if (!by_tails) continue;
      for (const auto tail : Tails(record_names[record])) look_up(whole, tail);
    }
    for (const std::vector<size_t>& tests : tests_of_record_) {
      for (const size_t test : tests) matched_[test] = true;
    }
  }

  std::vector<std::string> test_names_;
  std::vector<std::vector<size_t>> tests_of_record_;
  std::vector<bool> matched_;
};

const std::string& NameOf(const CoverageRecord& record) {
  return record.name.empty() ? record.origin : record.name;
}

}  // namespace

std::string SymptomOfOutput(absl::string_view headline, absl::string_view output) {
  constexpr absl::string_view kFailure = ": Failure\n";
  output = absl::StripAsciiWhitespace(output);
  absl::string_view gist = output.substr(output.rfind('\n') + 1);
  if (const size_t start = output.find(kFailure); start != output.npos) {
    gist = output.substr(start + kFailure.size());
    gist = gist.substr(0, std::min(gist.find("\n["), gist.rfind('\n', gist.find(kFailure))));
  } else if (const size_t at = std::min(output.find("FAIL:"), output.find("ERROR:"));
             at != output.npos) {
    gist = output.substr(at, output.find('\n', at) - at);
  } else if (absl::StartsWith(gist, "[") || gist == headline) {
    gist = "";
  }
  std::string message = absl::StrCat(headline, headline.empty() || gist.empty() ? "" : ": ",
                                     absl::StrReplaceAll(gist, {{"\n", " "}}));
  absl::RemoveExtraAsciiWhitespace(&message);
  return absl::StrCat(message, "\n", output);
}

absl::StatusOr<std::vector<RecordedTest>> JoinOutcomes(std::vector<CoverageRecord> records,
                                                       std::vector<TestOutcome> tries,
                                                       std::vector<std::string>& notes) {
  std::vector<TestOutcome> outcomes = FinalOutcomes(std::move(tries));
  const Matcher matcher(records, outcomes);
  std::vector<BitSet> covered(outcomes.size());
  std::vector<bool> left_out(outcomes.size());
  std::vector<std::string> unknown;
  std::vector<std::string> shared;
  bool any_match = false;
  for (size_t i = 0; i < records.size(); ++i) {
    const BitSet bits = std::move(records[i].covered);
    const std::vector<size_t>& tests = matcher.TestsOf(i);
    any_match |= !tests.empty();
    if (tests.empty() && !bits.IsEmpty()) unknown.push_back(NameOf(records[i]));
    if (tests.size() > 1) shared.push_back(NameOf(records[i]));
    // Where a failure and a pass share a record, it would speak for the failure's lines as well.
    const auto failed = [&](size_t test) { return outcomes[test].verdict == Verdict::kFailed; };
    const bool any_failed = std::ranges::any_of(tests, failed);
    for (const size_t test : tests) {
      left_out[test] = any_failed && !failed(test);
      covered[test].AddAll(bits);
    }
  }
  if (!any_match && !unknown.empty() && !outcomes.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the coverage names no test that the JUnit XML has: it has ", QuotedList(unknown),
        ", and the XML such names as ", Quoted(outcomes.front().FullName()),
        "; record each test under its name, or in a file or folder of that name"));
  }
  if (!unknown.empty()) {
    notes.push_back(absl::StrCat("Left out, for lack of an outcome: the coverage of ",
                                 QuotedList(unknown), "."));
  }
  if (!shared.empty()) {
    notes.push_back(absl::StrCat("The coverage of ", QuotedList(shared),
                                 " fits several tests by name, and counts for those that failed, "
                                 "if any did."));
  }

  std::vector<RecordedTest> tests;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (outcomes[i].verdict == Verdict::kSkipped || left_out[i]) continue;
    tests.push_back({.name = outcomes[i].FullName(),
                     .failed = outcomes[i].verdict == Verdict::kFailed,
                     .symptom = std::move(outcomes[i].symptom),
                     .covered = std::move(covered[i])});
  }
  return tests;
}

}  // namespace faultgrid
