#include "catalog/feedback.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "catalog/update.h"
#include "formats/text/input.h"

namespace faultgrid {
namespace {

using Keys = google::protobuf::RepeatedPtrField<std::string>;

// Each test once, as the catalog spells it.
absl::Status SpellTests(const Shelf& tests, const Keys& given, Keys& spelled) {
  if (given.size() > kMaxFeedbackTests) {
    return absl::InvalidArgumentError("feedback may name up to 1,000 tests of each kind");
  }
  for (const std::string& key : given) {
    ASSIGN_OR_RETURN(const uint32_t row, tests.Require(key));
    if (std::ranges::count(spelled, tests[row].key) == 0) *spelled.Add() = tests[row].key;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<NamedBug> ResolveBug(const Records& records, const v1::Item& message) {
  if (!message.has_summary() && !message.has_details() && !message.key().empty()) {
    ASSIGN_OR_RETURN(const uint32_t row, records.bugs().Require(message.key()));
    return NamedBug{records.bugs()[row], row};
  }
  ASSIGN_OR_RETURN(Item item, CleanItem({}, message, "report"));
  return NamedBug{std::move(item)};
}

absl::Status PlanFeedback(const Records& records, const v1::GiveFeedbackRequest& request,
                          v1::CatalogEvent& event) {
  v1::Feedback feedback;
  RETURN_IF_ERROR(SpellTests(records.tests(), request.relevant(), *feedback.mutable_relevant()));
  RETURN_IF_ERROR(
      SpellTests(records.tests(), request.irrelevant(), *feedback.mutable_irrelevant()));
  RETURN_IF_ERROR(SpellTests(records.tests(), request.shown(), *feedback.mutable_shown()));
  for (const std::string& test : feedback.relevant()) {
    if (std::ranges::count(feedback.irrelevant(), test) == 0) continue;
    return absl::InvalidArgumentError(
        absl::StrCat(Quoted(test), " cannot be both relevant and irrelevant"));
  }

  ASSIGN_OR_RETURN(NamedBug bug, ResolveBug(records, request.bug()));
  const Shelf& bugs = records.bugs();
  const TextId text = IdOfText(TextToEncode(bug.item));
  if (!bug.row) bug.row = bug.item.key.empty() ? bugs.FindText(text) : bugs.Find(bug.item.key);
  if (bug.row && bugs.text(*bug.row) != text) {
    return absl::InvalidArgumentError(
        absl::StrCat("the bug ", Quoted(bug.item.key),
                     " is stored with another text; name it by its key alone"));
  }
  if (!bug.row) {
    for (int number = 1; bug.item.key.empty() || bugs.Find(bug.item.key); ++number) {
      bug.item.key = absl::StrCat("NEW-", number);
    }
    if (!bug.item.created) bug.item.created = event.time();
    *event.mutable_content()->add_bugs() = ToMessage(bug.item);
  }
  feedback.set_id(event.id());
  feedback.set_time(event.time());
  feedback.set_author(event.author());
  feedback.set_bug(bug.row ? bugs[*bug.row].key : bug.item.key);
  *event.mutable_content()->add_feedback() = std::move(feedback);
  event.set_is_feedback(true);
  return absl::OkStatus();
}

void PlanCancellation(const Records& records, const v1::Feedback& feedback, bool bug_came_along,
                      v1::CatalogEvent& event) {
  event.set_cancels_feedback(feedback.id());
  if (bug_came_along &&
      std::ranges::count(records.feedback(), feedback.bug(), &v1::Feedback::bug) == 1 &&
      std::ranges::count(records.stated_links(), feedback.bug(), &v1::Link::bug) == 0) {
    event.mutable_removal()->add_bugs(feedback.bug());
  }
}

}  // namespace faultgrid
