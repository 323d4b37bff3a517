#include "catalog/update.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "engine/selection/mentions.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

using Items = google::protobuf::RepeatedPtrField<v1::Item>;
using Pair = std::pair<std::string, std::string>;

constexpr size_t kProblemsShown = 10;
// gRPC carries a status of up to 8 KiB, in which a byte may take three.
constexpr size_t kProblemBytesShown = 1500;

class Problems {
 public:
  void Add(const std::string& origin, absl::string_view problem) {
    if (++count_ > kProblemsShown || bytes_ > kProblemBytesShown) return;
    shown_.push_back(
        absl::StrCat(origin.substr(0, kMaxNameBytes), origin.empty() ? "" : ": ", problem));
    bytes_ += shown_.back().size();
  }

  absl::Status status() const {
    if (count_ == 0) return absl::OkStatus();
    const size_t more = count_ - shown_.size();
    return absl::InvalidArgumentError(
        absl::StrCat(absl::StrJoin(shown_, "\n"),
                     more > 0 ? absl::StrCat("\nand ", more, " more problems") : ""));
  }

 private:
  std::vector<std::string> shown_;
  size_t count_ = 0;
  size_t bytes_ = 0;
};

// The bugs or the tests as they will be after the update.
class Side {
 public:
  Side(const Shelf& shelf, Problems& problems) : shelf_(shelf), problems_(problems) {}

  // Adds those that are new or differ to `changed`, whole.
  void Take(const Items& items, Items& changed) {
    for (const v1::Item& message : items) {
      const auto [first, is_first] =
          given_.try_emplace(absl::AsciiStrToLower(message.key()), &message);
      const std::optional<uint32_t> row = shelf_.Find(message.key());
      const absl::StatusOr<Item> item =
          CleanItem(row ? shelf_[*row] : Item(), message, shelf_.noun());
      if (message.key().empty()) {
        problems_.Add(message.origin(),
                      absl::StrCat("a ", shelf_.noun(), " has no key; give it one"));
      } else if (!is_first) {
        const std::string& earlier = first->second->origin();
        problems_.Add(
            message.origin(),
            absl::StrCat("the key ", Quoted(message.key()), " is repeated",
                         earlier.empty() ? "" : " from ", earlier.substr(0, kMaxNameBytes),
                         "; keep one row for each ", shelf_.noun()));
      } else if (!item.ok()) {
        problems_.Add(message.origin(), item.status().message());
      } else if (!row || *item != shelf_[*row]) {
        *changed.Add() = ToMessage(*item);
        ++(row ? updated : added);
      }
    }
  }

  // The key as the catalog spells it. An unknown one is a problem, and gives an empty one.
  std::string Spell(const std::string& key, const std::string& origin) {
    if (const auto row = shelf_.Find(key)) return shelf_[*row].key;
    const auto given = given_.find(absl::AsciiStrToLower(key));
    if (given != given_.end()) return given->second->key();
    problems_.Add(origin,
                  absl::StrCat("there is no ", shelf_.noun(), " ", Quoted(key),
                               "; `faultgrid tests list ", shelf_.noun(), "s` shows the keys"));
    return "";
  }

  uint32_t added = 0;
  uint32_t updated = 0;

 private:
  const Shelf& shelf_;
  Problems& problems_;
  // By the key's lower case.
  absl::flat_hash_map<std::string, const v1::Item*> given_;
};

class Planner {
 public:
  Planner(const Records& records, std::optional<int64_t> default_time)
      : records_(records), default_time_(default_time) {
    for (const v1::Link& link : records.stated_links()) Remember(link);
  }

  void Add(const v1::CatalogContent& given) {
    bugs_.Take(given.bugs(), *content_.mutable_bugs());
    tests_.Take(given.tests(), *content_.mutable_tests());
    for (v1::Item& bug : *content_.mutable_bugs()) {
      if (default_time_ && !bug.has_created() && !records_.bugs().Find(bug.key()))
        bug.set_created(*default_time_);
    }
    for (const v1::Link& link : given.links()) AddLink(link);
    absl::flat_hash_set<std::string> ids;
    for (const v1::Feedback& one : records_.feedback()) ids.insert(one.id());
    for (const v1::Feedback& one : given.feedback()) {
      if (one.id().empty()) problems_.Add(one.origin(), "the feedback has no id; give it one");
      if (std::max({one.relevant_size(), one.irrelevant_size(), one.shown_size()}) >
          kMaxFeedbackTests) {
        problems_.Add(one.origin(), "feedback may name up to 1,000 tests of each kind");
      }
      if (!ids.insert(one.id()).second) continue;
      v1::Feedback& added = *content_.add_feedback() = one;
      added.clear_origin();
      added.set_bug(bugs_.Spell(one.bug(), one.origin()));
      for (auto* keys :
           {added.mutable_relevant(), added.mutable_irrelevant(), added.mutable_shown()}) {
        for (std::string& key : *keys) key = tests_.Spell(key, one.origin());
      }
    }
  }

  // Searches new texts for all keys, and old texts for new keys. So a link that was removed stays
  // away until its bug's text changes.
  void AddMentions() {
    const int stated = content_.links_size();
    MentionFinder all_keys;
    MentionFinder new_keys;
    for (const Item& test : records_.corpus().tests) all_keys.Add(test.key);
    for (const v1::Item& test : content_.tests()) {
      all_keys.Add(test.key());
      if (!records_.tests().Find(test.key())) new_keys.Add(test.key());
    }
    absl::flat_hash_set<absl::string_view> changed;
    for (const v1::Item& bug : content_.bugs()) {
      const auto row = records_.bugs().Find(bug.key());
      if (row && records_.bugs()[*row].summary == bug.summary() &&
          records_.bugs()[*row].details == bug.details())
        continue;
      changed.insert(bug.key());
      LinkMentions(Overlaid({}, bug), all_keys);
    }
    for (const Item& bug : records_.corpus().bugs) {
      if (!changed.contains(bug.key)) LinkMentions(bug, new_keys);
    }
    update_.report.set_mentions(content_.links_size() - stated);
  }

  void Remove(const v1::Removal& removal) {
    v1::Removal& spelled = *update_.event.mutable_removal();
    for (const std::string& key : removal.bugs()) spelled.add_bugs(bugs_.Spell(key, ""));
    for (const std::string& key : removal.tests()) spelled.add_tests(tests_.Spell(key, ""));
    for (const v1::Link& link : removal.links()) {
      const v1::Link& one = *spelled.add_links() = Spell(link);
      if (one.bug().empty() || one.test().empty() || pairs_.contains({one.bug(), one.test()}))
        continue;
      problems_.Add("", absl::StrCat(Quoted(one.bug()), " has no link to ", Quoted(one.test()),
                                     "; if feedback made one, take that back with `tests undo`"));
    }
    v1::RecordCounts& removed = *update_.report.mutable_removed();
    removed.set_bugs(removal.bugs_size());
    removed.set_tests(removal.tests_size());
    removed.set_links(removal.links_size());
  }

  absl::StatusOr<CatalogUpdate> Finish() && {
    if (records_.bugs().size() + bugs_.added > kMaxBugs ||
        records_.tests().size() + tests_.added > kMaxTests || links_.size() > kMaxLinks) {
      problems_.Add("",
                    "a catalog holds up to 1,000,000 bugs, 200,000 tests and 2,000,000 links; "
                    "use several catalogs");
    }
    RETURN_IF_ERROR(problems_.status());
    v1::RecordCounts& added = *update_.report.mutable_added();
    added.set_bugs(bugs_.added);
    added.set_tests(tests_.added);
    added.set_links(content_.links_size());
    added.set_feedback(content_.feedback_size());
    update_.report.mutable_updated()->set_bugs(bugs_.updated);
    update_.report.mutable_updated()->set_tests(tests_.updated);
    if (content_.ByteSizeLong() > 0) *update_.event.mutable_content() = std::move(content_);
    return std::move(update_);
  }

 private:
  v1::Link Spell(const v1::Link& link) {
    v1::Link spelled;
    spelled.set_bug(bugs_.Spell(link.bug(), link.origin()));
    spelled.set_test(tests_.Spell(link.test(), link.origin()));
    if (link.has_time()) spelled.set_time(link.time());
    return spelled;
  }

  // Returns whether the link is new. One without a time is new only if its pair is.
  bool Remember(const v1::Link& link) {
    const bool new_pair = pairs_.emplace(link.bug(), link.test()).second;
    const bool new_link = links_.emplace(link.bug(), link.test(), link.time()).second;
    return link.has_time() ? new_link : new_pair;
  }

  void AddLink(const v1::Link& link) {
    v1::Link spelled = Spell(link);
    if (!Remember(spelled)) return;
    if (default_time_ && !spelled.has_time()) spelled.set_time(*default_time_);
    *content_.add_links() = std::move(spelled);
  }

  void LinkMentions(const Item& bug, const MentionFinder& finder) {
    if (finder.empty()) return;
    for (std::string& test : finder.Find(absl::StrCat(bug.summary, "\n", bug.details))) {
      // A report may spell its own key, which a test may share.
      if (absl::EqualsIgnoreCase(test, bug.key)) continue;
      v1::Link link;
      link.set_bug(bug.key);
      link.set_test(std::move(test));
      if (Remember(link)) *content_.add_links() = std::move(link);
    }
  }

  const Records& records_;
  const std::optional<int64_t> default_time_;
  Problems problems_;
  Side bugs_{records_.bugs(), problems_};
  Side tests_{records_.tests(), problems_};
  absl::flat_hash_set<Pair> pairs_;
  absl::flat_hash_set<std::tuple<std::string, std::string, int64_t>> links_;
  v1::CatalogContent content_;
  CatalogUpdate update_;
};

}  // namespace

absl::StatusOr<CatalogUpdate> PlanUpdate(const Records& records,
                                         const v1::UpdateCatalogRequest& request) {
  Planner planner(
      records, request.has_default_time() ? std::optional(request.default_time()) : std::nullopt);
  planner.Add(request.content());
  if (!request.ignore_mentions()) planner.AddMentions();
  if (request.removal().ByteSizeLong() > 0) planner.Remove(request.removal());
  absl::StatusOr<CatalogUpdate> update = std::move(planner).Finish();
  if (update.ok() && request.has_model() &&
      request.model().SerializeAsString() != records.model().SerializeAsString()) {
    *update->event.mutable_model() = request.model();
  }
  return update;
}

absl::StatusOr<Item> CleanItem(const Item& stored, const v1::Item& message, const char* noun) {
  Item item = Overlaid(stored, message);
  const auto refusal = [&](absl::string_view problem) {
    return absl::InvalidArgumentError(
        absl::StrCat("the ", noun, item.key.empty() ? "" : " " + Quoted(item.key), " ", problem));
  };
  for (std::string* text : {&item.team, &item.component, &item.summary, &item.details}) {
    if (absl::StrContains(*text, '\0')) return refusal("holds a null byte; remove it");
    if (absl::StrContains(*text, '\r')) absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, text);
    absl::StripAsciiWhitespace(text);
  }
  if (absl::StripAsciiWhitespace(item.key) != item.key ||
      std::ranges::any_of(item.key, absl::ascii_iscntrl)) {
    return refusal("has a line break, a tab or outer spaces in its key; give it a plain one");
  }
  if (item.summary.empty() && item.details.empty()) {
    return refusal("has no text; give it a summary");
  }
  if (item.summary.size() + item.details.size() > kMaxTextBytes) {
    return refusal("has more text than the limit of 1 MiB; shorten it");
  }
  if (std::max({item.key.size(), item.team.size(), item.component.size()}) > kMaxNameBytes) {
    return refusal("has a key, team or component of over 256 bytes; shorten it");
  }
  return item;
}

}  // namespace faultgrid
