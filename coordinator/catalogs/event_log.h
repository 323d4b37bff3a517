#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "catalog/records.h"
#include "storage/store.h"

namespace faultgrid {

// A catalog's events in the store, and the records that they come to.
class EventLog {
 public:
  // Both must outlive this. `records` starts empty, and changes only through the log.
  EventLog(Store& store, std::string catalog, Records& records)
      : store_(store), catalog_(std::move(catalog)), records_(records) {}

  // The event that a request makes, so far without content. InvalidArgument for a bad header.
  static absl::StatusOr<v1::CatalogEvent> Begin(const v1::ChangeHeader& header);

  absl::Status Replay();
  // Commits the event with `changes`, and then applies it. After one that cancels an update, the
  // records are out of date, and a new log must be replayed.
  absl::Status Append(const v1::CatalogEvent& event, Changes changes);

  uint64_t size() const { return size_; }
  bool Has(const std::string& id) const { return subjects_.contains(id); }
  // The key of the bug that a feedback event brought along, or the id that an event cancels.
  std::string SubjectOf(const std::string& id) const { return Has(id) ? subjects_.at(id) : ""; }
  // The ids of the updates that stand, oldest first.
  const std::vector<std::string>& updates() const { return updates_; }

 private:
  void Take(const v1::CatalogEvent& event, bool cancelled);

  Store& store_;
  const std::string catalog_;
  Records& records_;
  uint64_t size_ = 0;
  absl::flat_hash_map<std::string, std::string> subjects_;
  std::vector<std::string> updates_;
};

}  // namespace faultgrid
