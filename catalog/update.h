#pragma once

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "catalog/records.h"
#include "faultgrid/v1/catalog.pb.h"

namespace faultgrid {

inline constexpr size_t kMaxBugs = 1'000'000;
inline constexpr size_t kMaxTests = 200'000;
inline constexpr size_t kMaxLinks = 2'000'000;
inline constexpr size_t kMaxTextBytes = size_t{1} << 20;
inline constexpr size_t kMaxNameBytes = 256;
// The longest list of tests that feedback can name or answer.
inline constexpr int kMaxFeedbackTests = 1000;

// What an update comes to.
struct CatalogUpdate {
  // Without its id, time and author.
  v1::CatalogEvent event;
  // Without its event and catalog.
  v1::UpdateCatalogResponse report;

  bool changes_nothing() const { return event.ByteSizeLong() == 0; }
};

// Checks a request against the records, and finds what it would change. InvalidArgument lists the
// first few problems, each with its record's origin.
absl::StatusOr<CatalogUpdate> PlanUpdate(const Records& records,
                                         const v1::UpdateCatalogRequest& request);

// `stored` with the fields that `message` sets, without spaces at their ends and with LF for every
// line end. InvalidArgument if the text is then empty, or a field is too long.
absl::StatusOr<Item> CleanItem(const Item& stored, const v1::Item& message, const char* noun);

}  // namespace faultgrid
