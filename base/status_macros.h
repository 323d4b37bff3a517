#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the enclosing function if `expression`, an absl::Status, is an error.
#define RETURN_IF_ERROR(expression)                                             \
  do {                                                                          \
    if (absl::Status status_to_return = (expression); !status_to_return.ok()) { \
      return status_to_return;                                                  \
    }                                                                           \
  } while (false)

// Assigns the value of `expression`, an absl::StatusOr, to `target`, or returns its error.
#define ASSIGN_OR_RETURN(target, expression) \
  FAULTGRID_ASSIGN_OR_RETURN(FAULTGRID_JOIN(status_or_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define FAULTGRID_ASSIGN_OR_RETURN(holder, target, expression) \
  auto holder = (expression);                                  \
  if (!holder.ok()) return std::move(holder).status();         \
  target = *std::move(holder)
// NOLINTEND(bugprone-macro-parentheses)

#define FAULTGRID_JOIN(a, b) FAULTGRID_JOIN_EXPANDED(a, b)
#define FAULTGRID_JOIN_EXPANDED(a, b) a##b
