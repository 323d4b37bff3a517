#include "coordinator/catalogs/event_log.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "catalog/update.h"

namespace faultgrid {
namespace {

constexpr size_t kMaxRequestIdBytes = 64;
constexpr size_t kIdDigits = 12;

}  // namespace

absl::StatusOr<v1::CatalogEvent> EventLog::Begin(const v1::ChangeHeader& header) {
  if (header.request_id().empty() || header.request_id().size() > kMaxRequestIdBytes) {
    return absl::InvalidArgumentError("a request id must have 1 to 64 bytes");
  }
  if (header.author().size() > kMaxNameBytes) {
    return absl::InvalidArgumentError("an author's name may have up to 256 bytes");
  }
  v1::CatalogEvent event;
  // The letter keeps a spreadsheet from reading the id as a number.
  event.set_id("e" + Digest::Of(header.request_id()).Hex().substr(0, kIdDigits));
  event.set_time(absl::ToUnixSeconds(absl::Now()));
  event.set_author(header.author());
  return event;
}

absl::StatusOr<std::string> EventLog::FeedbackRestingOn(const std::string& update) const {
  Records records;
  EventLog trial(store_, catalog_, records);
  RETURN_IF_ERROR(trial.ReplayWithout(update));
  return trial.orphans_.empty() ? "" : *trial.orphans_.begin();
}

const EventLog::Entry* EventLog::Find(const std::string& id) const {
  const auto entry = entries_.find(id);
  return entry == entries_.end() ? nullptr : &entry->second;
}

bool EventLog::BugCameWith(const v1::Feedback& feedback) const {
  const auto source = bugs_of_feedback_.find(feedback.bug());
  return source != bugs_of_feedback_.end() && source->second == feedback.id();
}

absl::Status EventLog::ReplayWithout(const std::string& update) {
  ASSIGN_OR_RETURN(std::vector<v1::CatalogEvent> events, store_.CatalogEvents(catalog_));
  absl::flat_hash_set<std::string> cancelled = {update};
  for (const v1::CatalogEvent& event : events) cancelled.insert(event.cancels_update());
  for (const v1::CatalogEvent& event : events) Take(event, cancelled.contains(event.id()));
  return absl::OkStatus();
}

absl::Status EventLog::Append(const v1::CatalogEvent& event, Changes changes) {
  changes.AddCatalogEvent(catalog_, size_, event);
  RETURN_IF_ERROR(store_.Commit(changes));
  Take(event, /*cancelled=*/false);
  return absl::OkStatus();
}

void EventLog::Take(const v1::CatalogEvent& event, bool cancelled) {
  const std::string cancels = event.cancels_feedback() + event.cancels_update();
  entries_[event.id()] = {size_++, event.author(), cancels};
  if (cancelled) return;
  records_.Apply(event);
  orphans_.erase(cancels);
  if (!event.is_feedback()) {
    if (cancels.empty()) updates_.push_back(event.id());
    for (const v1::Item& bug : event.content().bugs()) bugs_of_feedback_.erase(bug.key());
    return;
  }
  for (const v1::Item& bug : event.content().bugs()) bugs_of_feedback_[bug.key()] = event.id();
  for (const v1::Feedback& one : event.content().feedback()) {
    const size_t known =
        records_.TestRows(one.relevant()).size() + records_.TestRows(one.irrelevant()).size();
    if (!records_.bugs().Find(one.bug()) ||
        std::cmp_less(known, one.relevant_size() + one.irrelevant_size())) {
      orphans_.insert(event.id());
    }
  }
}

}  // namespace faultgrid
