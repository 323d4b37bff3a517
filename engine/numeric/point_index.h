#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "engine/numeric/clearances.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The square root, rounded to about nine digits so that rounding noise does not break a tie.
double DistanceFromSquare(double square);

// Finds the points near a probe, in a shallow tree of bounding boxes.
//
// It is a filter: it works in single precision and errs on the side of reporting a point. The
// caller measures each candidate exactly, so its results depend on neither the shape of the tree
// nor the instruction set.
class PointIndex {
 public:
  // Takes the number of a point and returns the reach for the rest of the search.
  using Visitor = absl::FunctionRef<double(uint32_t)>;

  // Indexes the `chosen` rows of `points`, at least one. Coordinates are in [0, 1], or NaN for 0.5.
  PointIndex(const Matrix& points, std::span<const uint32_t> chosen);
  // Indexes all rows.
  explicit PointIndex(const Matrix& points);

  // Visits every point whose distance from the probe is at most the reach plus the point's radius,
  // and perhaps a few more. Near points tend to come first, so a shrinking reach saves most work.
  void Search(const Probe& probe, double reach, Visitor visit) const;

  // Radii start at 0. They may be negative, and -kInfinity hides a point. A visitor may set them.
  void SetRadius(uint32_t point, double radius);

 private:
  // The members of the lowest level are the points. Member i of any other is the box around block
  // i of the level below, and has the largest of its radii.
  struct Level {
    Level(size_t members, size_t dimensions, bool boxes);

    // An entry per block and dimension. Points have no `high`.
    std::vector<BlockValues> low;
    std::vector<BlockValues> high;
    // An entry per block. The places after the last member are hidden.
    std::vector<BlockValues> radii;
  };

  Level Enclose(const Level& below, size_t members) const;
  float Widened(double length) const;
  // Takes and returns a widened reach.
  float SearchBlock(const Probe& probe, size_t level, size_t block, float reach,
                    Visitor visit) const;

  size_t dimensions_;
  // Bounds on the error of a distance in single precision.
  double relative_error_;
  float absolute_error_;
  std::vector<uint32_t> point_at_;
  std::vector<uint32_t> place_of_;
  // From the points up to a single block.
  std::vector<Level> levels_;
};

}  // namespace faultgrid
