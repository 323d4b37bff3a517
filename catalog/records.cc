#include "catalog/records.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"

namespace faultgrid {

using PairSet = absl::flat_hash_set<std::pair<std::string, std::string>>;

void Records::Apply(const v1::CatalogEvent& event) {
  if (!event.cancels_feedback().empty()) {
    std::erase_if(feedback_, [&](const auto& one) { return one.id() == event.cancels_feedback(); });
  }
  if (event.has_model()) model_ = event.model();
  Add(event.content());
  if (event.has_removal()) Remove(event.removal());
}

void Records::Add(const v1::CatalogContent& content) {
  for (const v1::Item& bug : content.bugs()) bugs_.Put(Overlaid({}, bug));
  for (const v1::Item& test : content.tests()) tests_.Put(Overlaid({}, test));
  links_.insert(links_.end(), content.links().begin(), content.links().end());
  PairSet dated;
  for (const v1::Link& link : content.links()) {
    if (link.has_time()) dated.emplace(link.bug(), link.test());
  }
  if (!dated.empty()) {
    std::erase_if(links_, [&](const v1::Link& link) {
      return !link.has_time() && dated.contains({link.bug(), link.test()});
    });
  }
  for (v1::Feedback one : content.feedback()) {
    if (Prune(one)) feedback_.push_back(std::move(one));
  }
}

void Records::Remove(const v1::Removal& removal) {
  for (const std::string& key : removal.bugs()) bugs_.Remove(key);
  for (const std::string& key : removal.tests()) tests_.Remove(key);
  PairSet pairs;
  for (const v1::Link& link : removal.links()) pairs.emplace(link.bug(), link.test());
  std::erase_if(links_, [&](const v1::Link& link) {
    return !bugs_.Find(link.bug()) || !tests_.Find(link.test()) ||
           pairs.contains({link.bug(), link.test()});
  });
  for (v1::Feedback& one : std::exchange(feedback_, {})) {
    if (Prune(one)) feedback_.push_back(std::move(one));
  }
}

bool Records::Prune(v1::Feedback& feedback) const {
  const auto has_verdict = [&] {
    return !feedback.relevant().empty() || !feedback.irrelevant().empty();
  };
  const bool had_verdict = has_verdict();
  for (auto* keys :
       {feedback.mutable_relevant(), feedback.mutable_irrelevant(), feedback.mutable_shown()}) {
    const auto gone =
        std::ranges::remove_if(*keys, [&](const std::string& key) { return !tests_.Find(key); });
    keys->erase(gone.begin(), gone.end());
  }
  return bugs_.Find(feedback.bug()) && has_verdict() == had_verdict;
}

absl::Status Records::Attach(std::span<const v1::TextVectors> shards) {
  absl::flat_hash_map<TextId, Embedding> by_text;
  for (const v1::TextVectors& shard : shards) {
    ASSIGN_OR_RETURN(const auto vectors, Unpack(shard.vectors(), shard.texts_size()));
    for (int i = 0; i < shard.texts_size(); ++i) by_text.emplace(shard.texts(i), vectors[i]);
  }
  if (by_text.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(bugs_.Attach(by_text));
  RETURN_IF_ERROR(tests_.Attach(by_text));
  const size_t of_bugs = corpus_.bug_vectors.dimension();
  const size_t of_tests = corpus_.test_vectors.dimension();
  if (of_bugs == of_tests || of_bugs == 0 || of_tests == 0) return absl::OkStatus();
  DropVectors();
  return absl::DataLossError("the bugs and the tests have vectors of different text models");
}

void Records::DropVectors() {
  bugs_.DropVectors();
  tests_.DropVectors();
}

std::vector<TestLink> Records::Links() const {
  std::vector<TestLink> links;
  for (const v1::Link& link : links_) {
    const auto bug = bugs_.Find(link.bug());
    const auto test = tests_.Find(link.test());
    if (!bug || !test) continue;
    links.push_back({*bug, *test, link.has_time() ? link.time() : bugs_[*bug].created.value_or(0)});
  }
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, size_t> last_rejection;
  for (size_t i = 0; i < feedback_.size(); ++i) {
    const auto bug = bugs_.Find(feedback_[i].bug());
    if (!bug) continue;
    for (const uint32_t test : TestRows(feedback_[i].irrelevant()))
      last_rejection[{*bug, test}] = i;
  }
  for (size_t i = 0; i < feedback_.size(); ++i) {
    const auto bug = bugs_.Find(feedback_[i].bug());
    if (!bug) continue;
    for (const uint32_t test : TestRows(feedback_[i].relevant())) {
      if (last_rejection[{*bug, test}] <= i) links.push_back({*bug, test, feedback_[i].time()});
    }
  }
  std::ranges::stable_sort(links, {}, &TestLink::time);
  return links;
}

std::vector<uint32_t> Records::TestRows(
    const google::protobuf::RepeatedPtrField<std::string>& keys) const {
  std::vector<uint32_t> rows;
  for (const std::string& key : keys) {
    if (const auto row = tests_.Find(key)) rows.push_back(*row);
  }
  return rows;
}

v1::CatalogContent Records::Content() const {
  v1::CatalogContent content;
  for (const Item& bug : corpus_.bugs) *content.add_bugs() = ToMessage(bug);
  for (const Item& test : corpus_.tests) *content.add_tests() = ToMessage(test);
  content.mutable_links()->Add(links_.begin(), links_.end());
  content.mutable_feedback()->Add(feedback_.begin(), feedback_.end());
  return content;
}

v1::CatalogContent Records::TrainingContent(bool with_unlinked_bugs) const {
  v1::CatalogContent content;
  std::vector<bool> wanted(bugs_.size(), with_unlinked_bugs);
  for (const TestLink& link : Links()) {
    wanted[link.bug] = true;
    v1::Link& message = *content.add_links();
    message.set_bug(bugs_[link.bug].key);
    message.set_test(tests_[link.test].key);
    message.set_time(link.time);
  }
  for (uint32_t bug = 0; bug < bugs_.size(); ++bug) {
    if (wanted[bug]) *content.add_bugs() = ToMessage(bugs_[bug]);
  }
  for (const Item& test : corpus_.tests) *content.add_tests() = ToMessage(test);
  return content;
}

}  // namespace faultgrid
