#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "engine/localization/network_samples.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

// Wong's radial basis function network (IEEE Transactions on Reliability 61(1), 2012). Its distance
// is the root of 1 - cosine, so it needs only the cosines between its inputs.
class RbfNetwork {
 public:
  // Chooses the centres and their width. `samples` is not empty, and must outlive the network.
  RbfNetwork(const std::vector<NetworkSample>& samples, const Matrix& cosines);
  ~RbfNetwork();

  // Fits one output to a target per sample, by least squares, and returns it for each location's
  // virtual test, which covers that location alone. It does so with a `strength` above 0, which
  // scales its cosines. What all locations' outputs share, a term and a factor, is left out.
  std::vector<double> ScoreLocations(std::span<const double> targets, double strength,
                                     size_t locations) const;

 private:
  struct LeastSquares;

  const std::vector<NetworkSample>& samples_;
  std::vector<size_t> centres_;
  // 1 / (2 sigma^2).
  double sharpness_ = 0;
  std::unique_ptr<LeastSquares> least_squares_;
};

}  // namespace faultgrid
