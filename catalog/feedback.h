#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "catalog/records.h"

// Checks the requests about single bugs, and finds the events that they come to.

namespace faultgrid {

// A stored bug, or a new report.
struct NamedBug {
  Item item;
  std::optional<uint32_t> row;
};

// A key alone names a stored bug, and anything with a text is a new report.
absl::StatusOr<NamedBug> ResolveBug(const Records& records, const v1::Item& message);

// Fills `event` with the feedback, and with its bug if that is new. A report whose text is that of
// a stored bug counts as that bug. A new one that brings no key is given one.
absl::Status PlanFeedback(const Records& records, const v1::GiveFeedbackRequest& request,
                          v1::CatalogEvent& event);

// Fills `event` so that it cancels `feedback`. With `bug_came_along`, the bug goes too, unless
// anything else has come to name it.
void PlanCancellation(const Records& records, const v1::Feedback& feedback, bool bug_came_along,
                      v1::CatalogEvent& event);

}  // namespace faultgrid
