#pragma once

#include <cstdint>
#include <set>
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
  struct Entry {
    uint64_t number;
    std::string author;
    // The id of the event that it cancels, if any.
    std::string cancels;
  };

  // Both must outlive this. `records` starts empty, and changes only through the log.
  EventLog(Store& store, std::string catalog, Records& records)
      : store_(store), catalog_(std::move(catalog)), records_(records) {}

  // The event that a request makes, so far without content. InvalidArgument for a bad header.
  static absl::StatusOr<v1::CatalogEvent> Begin(const v1::ChangeHeader& header);

  absl::Status Replay() { return ReplayWithout(""); }
  // The id of some standing feedback that names a record which only this update gives, if any.
  absl::StatusOr<std::string> FeedbackRestingOn(const std::string& update) const;
  // Commits the event with `changes`, and then applies it. After one that cancels an update, the
  // records are out of date, and a new log must be replayed.
  absl::Status Append(const v1::CatalogEvent& event, Changes changes);

  uint64_t size() const { return size_; }
  // Null for an id that the log does not have.
  const Entry* Find(const std::string& id) const;
  // The ids of the updates that stand, oldest first.
  const std::vector<std::string>& updates() const { return updates_; }
  // Whether the feedback's bug came with it, and no update has given that bug since.
  bool BugCameWith(const v1::Feedback& feedback) const;

 private:
  absl::Status ReplayWithout(const std::string& update);
  void Take(const v1::CatalogEvent& event, bool cancelled);

  Store& store_;
  const std::string catalog_;
  Records& records_;
  uint64_t size_ = 0;
  absl::flat_hash_map<std::string, Entry> entries_;
  std::vector<std::string> updates_;
  // For the key of each bug that only feedback has given, that feedback's id.
  absl::flat_hash_map<std::string, std::string> bugs_of_feedback_;
  // The ids of standing feedback that named a record which was not there.
  std::set<std::string> orphans_;
};

}  // namespace faultgrid
