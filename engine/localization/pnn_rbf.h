#pragma once

#include <vector>

#include "engine/localization/diagnosis.h"
#include "engine/localization/network_samples.h"
#include "engine/localization/spectrum.h"
#include "engine/numeric/matrix.h"

// The method of He and Zhang, "Application of Artificial Neural Network in Software Multi-Faults
// Location". `triggers` holds each fault's failures, and no group is empty.

namespace faultgrid {

// The first network: each test's signed support for each fault, from -1 to 1.
struct Supports {
  // Samples by faults.
  Matrix of_samples;
  // That of the ideal test, which shows every symptom of every fault.
  std::vector<double> ideal;
};

Supports EstimateSupports(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers,
                          const std::vector<NetworkSample>& samples, const Matrix& cosines);

// The second network: a ranking for each fault.
Diagnosis LocateByPnnRbf(const Spectrum& spectrum, const std::vector<FailureGroup>& triggers);

}  // namespace faultgrid
