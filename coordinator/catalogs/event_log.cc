#include "coordinator/catalogs/event_log.h"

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

absl::Status EventLog::Replay() {
  ASSIGN_OR_RETURN(std::vector<v1::CatalogEvent> events, store_.CatalogEvents(catalog_));
  absl::flat_hash_set<std::string> cancelled;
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
  ++size_;
  std::string& subject = subjects_[event.id()] = event.cancels_feedback() + event.cancels_update();
  if (cancelled) return;
  if (event.is_feedback()) {
    if (!event.content().bugs().empty()) subject = event.content().bugs(0).key();
  } else if (subject.empty()) {
    updates_.push_back(event.id());
  }
  records_.Apply(event);
}

}  // namespace faultgrid
