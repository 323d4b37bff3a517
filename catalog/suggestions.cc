#include "catalog/suggestions.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/names.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "catalog/reasons.h"
#include "engine/selection/ranking.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

using Names = google::protobuf::RepeatedPtrField<std::string>;

enum class Method { kAuto, kBpr };
constexpr std::array<absl::string_view, 2> kMethodNames = {"auto", "bpr"};

constexpr float kDuplicate = 0.95;
constexpr size_t kDuplicatesShown = 3;
// A merged list draws on at least so many tests of each bug.
constexpr size_t kMergedDepth = 20;
// With a lower score for a bug, a test is not said to serve it.
constexpr double kFaintScore = 0.005;

// Marks the tests whose `field` is none of `wanted`, unless that is empty.
absl::Status Filter(std::span<const Item> tests, std::string Item::* field, const char* noun,
                    const Names& wanted, std::vector<bool>& hidden) {
  if (wanted.empty()) return absl::OkStatus();
  std::vector<bool> kept(tests.size());
  for (const std::string& name : wanted) {
    bool found = false;
    for (size_t test = 0; test < tests.size(); ++test) {
      if (absl::EqualsIgnoreCase(tests[test].*field, name)) kept[test] = found = true;
    }
    if (found) continue;
    std::set<std::string> known;
    for (const Item& test : tests) known.insert(test.*field);
    known.erase("");
    return absl::InvalidArgumentError(
        absl::StrCat("no test has the ", noun, " ", Quoted(name), "; ",
                     known.empty() ? "leave the filter out"
                                   : "choose from " + QuotedList({known.begin(), known.end()})));
  }
  for (size_t test = 0; test < tests.size(); ++test) hidden[test] = hidden[test] || !kept[test];
  return absl::OkStatus();
}

void AddDuplicates(const BugQuery& query, const Records& records,
                   v1::SuggestTestsResponse& response) {
  const auto add = [&](uint32_t bug, float cosine) {
    v1::Duplicate& duplicate = *response.add_duplicates();
    duplicate.set_asked(query.bug ? query.report.key : kNewReport);
    duplicate.set_bug(records.bugs()[bug].key);
    duplicate.set_summary(records.bugs()[bug].summary);
    duplicate.set_cosine(std::min(cosine, 1.0F));
  };
  // An equal text is found even without embeddings.
  const auto equal = records.bugs().FindText(IdOfText(TextToEncode(query.report)), query.bug);
  if (equal) add(*equal, 1);
  if (!query.vector) return;
  const Embeddings& vectors = records.corpus().bug_vectors;
  const std::vector<uint32_t> bugs = vectors.LikelyCopies(query.vector);
  const std::vector<float> cosines = vectors.Dots(query.vector, bugs);
  for (const uint32_t i : Best(cosines, kDuplicatesShown)) {
    if (cosines[i] > kDuplicate && bugs[i] != equal && bugs[i] != query.bug)
      add(bugs[i], cosines[i]);
  }
}

struct TestList {
  std::vector<uint32_t> tests;
  std::vector<v1::Suggestion> suggestions;
};

// Makes one list after another under the same settings.
struct Lister {
  // What people have said of a test for this very bug.
  struct Verdict {
    bool relevant;
    std::string reason;
  };

  absl::StatusOr<TestList> ListFor(const BugQuery& query) {
    Signals& signals = recommenders.signals();
    std::vector<float> scores(records.tests().size());
    if (kind == ListKind::kPopular || kind == ListKind::kRandom) {
      return Finish(query, scores, [&](uint32_t test) {
        if (kind == ListKind::kRandom) return std::string("drawn at random");
        return absl::StrCat("failed ", Counted(signals.links().links_of_test()[test], "time"),
                            " before");
      });
    }
    if (method == Method::kBpr) return ListByBpr(query);
    const TestEvidence evidence = signals.Measure(query);
    scores = Combine(evidence, mix);
    Softmax(scores);
    const TestReasons reasons(signals, query, evidence,
                              {recommenders.index(), query.report, reader});
    return Finish(query, scores, [&](uint32_t test) { return reasons.For(test); });
  }

  absl::StatusOr<TestList> ListByBpr(const BugQuery& query) {
    ASSIGN_OR_RETURN(const Bpr* bpr, recommenders.bpr());
    if (!query.vector) return absl::FailedPreconditionError("the report has no embedding");
    const Bpr::NewBug placed = bpr->Place(query);
    std::string reason =
        placed.copied ? "near the weights of similar bug " + records.bugs()[*placed.copied].key
                      : "near this bug's weights";
    std::vector<float> scores = bpr->Scores(placed.weights);
    return Finish(query, scores, [&](uint32_t /*test*/) { return reason; });
  }

  std::map<uint32_t, Verdict> VerdictsOn(const BugQuery& query) {
    std::map<uint32_t, Verdict> verdicts;
    if (!query.bug) {
      for (const std::string& key : recommenders.mentions().Find(TextToEncode(query.report))) {
        verdicts[*records.tests().Find(key)] = {true, "named in the report"};
      }
      return verdicts;
    }
    for (const uint32_t test : recommenders.signals().links().TestsOf(*query.bug)) {
      verdicts[test] = {true, "linked to this bug"};
    }
    for (const v1::Feedback& one : records.feedback()) {
      if (one.bug() != query.report.key) continue;
      const std::string by = one.author().empty() ? "" : " by " + one.author();
      for (const uint32_t test : records.TestRows(one.relevant())) {
        verdicts[test] = {true, "called relevant" + by};
      }
      for (const uint32_t test : records.TestRows(one.irrelevant())) {
        verdicts[test] = {false, "called irrelevant" + by};
      }
    }
    return verdicts;
  }

  TestList Finish(const BugQuery& query, std::span<float> scores,
                  absl::FunctionRef<std::string(uint32_t)> reason_for) {
    const bool is_baseline = kind == ListKind::kPopular || kind == ListKind::kRandom;
    const auto verdicts = is_baseline ? std::map<uint32_t, Verdict>() : VerdictsOn(query);
    std::vector<uint32_t> known;
    for (const auto& [test, verdict] : verdicts) {
      if (verdict.relevant) {
        known.push_back(test);
      } else {
        scores[test] -= kPromotion;
      }
    }
    ApplyList(kind, known, recommenders.signals().links().links_of_test(), scores);
    for (size_t test = 0; test < scores.size(); ++test) {
      if (kind == ListKind::kRandom) scores[test] = static_cast<float>(random.Uniform());
      if (hidden[test]) scores[test] = kExcluded;
    }

    TestList list{.tests = Best(scores, depth)};
    for (const uint32_t row : list.tests) {
      const Item& test = records.tests()[row];
      v1::Suggestion& suggestion = list.suggestions.emplace_back();
      suggestion.add_bugs(query.bug ? query.report.key : kNewReport);
      suggestion.set_rank(list.suggestions.size());
      suggestion.set_test(test.key);
      suggestion.set_score(scores[row]);
      suggestion.set_summary(test.summary);
      suggestion.set_team(test.team);
      suggestion.set_component(test.component);
      const auto verdict = verdicts.find(row);
      suggestion.set_reason(verdict != verdicts.end() ? verdict->second.reason : reason_for(row));
    }
    return list;
  }

  const Records& records;
  Recommenders& recommenders;
  const Mix& mix;
  Method method;
  ListKind kind;
  size_t depth;
  std::vector<bool> hidden;
  Random random;
  TermReader reader;
};

void AddMerged(std::span<const TestList> lists, size_t count, v1::SuggestTestsResponse& response) {
  std::vector<std::vector<uint32_t>> rows;
  for (const TestList& list : lists) rows.push_back(list.tests);
  for (const MergedTest& merged : MergeLists(rows, count)) {
    v1::Suggestion& suggestion = *response.add_suggestions();
    for (const auto [list, place] : merged.places) {
      const v1::Suggestion& own = lists[list].suggestions[place];
      if (suggestion.bugs().empty()) {
        suggestion = own;
      } else if (place < kMergedDepth && own.score() >= kFaintScore) {
        suggestion.add_bugs(own.bugs(0));
      }
    }
    suggestion.set_rank(response.suggestions_size());
    suggestion.set_score(merged.gain);
  }
}

}  // namespace

absl::StatusOr<v1::SuggestTestsResponse> Suggest(const v1::SuggestTestsRequest& request,
                                                 std::span<const BugQuery> queries,
                                                 const Records& records, Recommenders& recommenders,
                                                 const Mix& mix) {
  const std::span<const Item> tests = records.corpus().tests;
  if (tests.empty()) {
    return absl::InvalidArgumentError(
        "the catalog has no tests; add some with `faultgrid tests import`");
  }
  const auto or_default = [](const std::string& name, const char* usual) {
    return name.empty() ? usual : name;
  };
  ASSIGN_OR_RETURN(const auto method,
                   ParseName<Method>(or_default(request.method(), "auto"), kMethodNames, "method"));
  ASSIGN_OR_RETURN(const auto kind, ParseName<ListKind>(or_default(request.list(), "known-first"),
                                                        kListNames, "list"));
  const size_t count =
      request.top() == 0 ? tests.size() : std::min<size_t>(request.top(), tests.size());
  const size_t depth = request.merge() ? std::max(count, kMergedDepth) : count;
  if (queries.size() * depth > kMaxSuggestions) {
    return absl::InvalidArgumentError(
        "that would be over 200,000 suggestions; ask for fewer bugs, or lower --top");
  }
  std::vector<bool> hidden(tests.size());
  RETURN_IF_ERROR(Filter(tests, &Item::team, "team", request.teams(), hidden));
  RETURN_IF_ERROR(Filter(tests, &Item::component, "component", request.components(), hidden));

  Lister lister{records,           recommenders,          mix, method, kind, depth,
                std::move(hidden), Random(request.seed())};
  v1::SuggestTestsResponse response;
  std::vector<TestList> lists;
  for (const BugQuery& query : queries) {
    ASSIGN_OR_RETURN(lists.emplace_back(), lister.ListFor(query));
    if (!query.bug || recommenders.signals().links().TestsOf(*query.bug).empty()) {
      AddDuplicates(query, records, response);
    }
  }
  if (request.merge()) {
    AddMerged(lists, count, response);
    return response;
  }
  for (TestList& list : lists) {
    for (v1::Suggestion& one : list.suggestions) *response.add_suggestions() = std::move(one);
  }
  return response;
}

}  // namespace faultgrid
