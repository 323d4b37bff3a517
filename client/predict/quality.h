#pragma once

#include "client/cli/report.h"
#include "faultgrid/v1/predict.pb.h"

namespace faultgrid {

// Says how good the model is beside the size baselines: by cross-validation, and on the ranked
// table if that has labels.
void ReportQuality(const v1::PredictAnswer& answer, Report& report);

}  // namespace faultgrid
