// The part of the store that keeps catalogs.

#include <algorithm>
#include <limits>

#include "absl/strings/str_cat.h"
#include "base/messages.h"
#include "base/status_macros.h"
#include "faultgrid/v1/catalog.pb.h"
#include "storage/store.h"

namespace faultgrid {
namespace {

constexpr size_t kAll = std::numeric_limits<size_t>::max();
// Sorts after every name, number and hexadecimal id.
constexpr const char* kEnd = "~";

// The keys are part of the store's format.
std::string RecordKey(absl::string_view name) { return absl::StrCat("catalog/", name); }
std::string EventKey(absl::string_view name, uint64_t number) {
  return absl::StrCat("catalog-event/", name, "/", absl::Dec(number, absl::kZeroPad20));
}
std::string ShownKey(absl::string_view name, absl::string_view id) {
  return absl::StrCat("catalog-shown/", name, "/", id);
}

// Takes the result of ScanDown, and gives the messages in the order of their keys.
template <typename Message>
absl::StatusOr<std::vector<Message>> ParseUpwards(absl::StatusOr<std::vector<std::string>> values) {
  RETURN_IF_ERROR(values.status());
  std::vector<Message> messages;
  for (; !values->empty(); values->pop_back()) {
    ASSIGN_OR_RETURN(messages.emplace_back(), ParseMessage<Message>(values->back()));
  }
  return messages;
}

}  // namespace

void Changes::PutCatalog(const v1::CatalogRecord& record) {
  entries_.emplace_back(RecordKey(record.name()), record.SerializeAsString());
}

void Changes::AddCatalogEvent(absl::string_view name, uint64_t number,
                              const v1::CatalogEvent& event) {
  entries_.emplace_back(EventKey(name, number), event.SerializeAsString());
}

void Changes::PutShownList(absl::string_view name, const v1::Feedback& list) {
  entries_.emplace_back(ShownKey(name, list.id()), list.SerializeAsString());
}

absl::StatusOr<v1::CatalogRecord> Store::GetCatalog(absl::string_view name) const {
  ASSIGN_OR_RETURN(const std::string bytes, Get(RecordKey(name)));
  return ParseMessage<v1::CatalogRecord>(bytes);
}

absl::StatusOr<std::vector<v1::CatalogRecord>> Store::ListCatalogs() const {
  return ParseUpwards<v1::CatalogRecord>(ScanDown(RecordKey(""), RecordKey(kEnd), kAll));
}

absl::StatusOr<std::vector<v1::CatalogEvent>> Store::CatalogEvents(absl::string_view name) const {
  return ParseUpwards<v1::CatalogEvent>(ScanDown(EventKey(name, 0), EventKey(name, kAll), kAll));
}

absl::StatusOr<v1::Feedback> Store::GetShownList(absl::string_view name,
                                                 absl::string_view id) const {
  ASSIGN_OR_RETURN(const std::string bytes, Get(ShownKey(name, id)));
  return ParseMessage<v1::Feedback>(bytes);
}

absl::Status Store::DeleteCatalog(absl::string_view name, uint64_t events) {
  ASSIGN_OR_RETURN(const auto lists, ParseUpwards<v1::Feedback>(
                                         ScanDown(ShownKey(name, ""), ShownKey(name, kEnd), kAll)));
  Changes changes;
  const auto erase = [&](std::string key) {
    changes.entries_.emplace_back(std::move(key), std::nullopt);
  };
  erase(RecordKey(name));
  for (uint64_t number = 0; number < events; ++number) erase(EventKey(name, number));
  for (const v1::Feedback& list : lists) erase(ShownKey(name, list.id()));
  return Commit(changes);
}

}  // namespace faultgrid
