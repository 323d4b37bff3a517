#pragma once

#include "engine/localization/diagnosis.h"
#include "engine/localization/spectrum.h"
#include "faultgrid/v1/locate.pb.h"

namespace faultgrid {

// The lists to read, at the task's granularity, and with the names that its triggers give.
v1::FaultRanking DescribeDiagnosis(const Diagnosis& diagnosis, const Spectrum& spectrum,
                                   const v1::LocateTask& task);

}  // namespace faultgrid
