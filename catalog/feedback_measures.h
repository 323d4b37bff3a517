#pragma once

#include <span>

#include "faultgrid/v1/catalog.pb.h"

namespace faultgrid {

// How good the lists were that the feedback answers. Feedback without a list does not count, and
// all that an author said about one list for one bug is one query.
v1::FeedbackMeasures MeasureFeedback(std::span<const v1::Feedback> feedback);

}  // namespace faultgrid
