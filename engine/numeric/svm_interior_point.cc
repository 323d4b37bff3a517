// Mehrotra's predictor-corrector method for the linear SVM.
//
// With z = side * (point, 1) and v = (weights, bias), each example has a force between 0 and its
// cost, and a surplus and a loss with z . v = 1 + surplus - loss. At the optimum
//   (weights, 0) = sum of force * z,   force * surplus = 0,   (cost - force) * loss = 0.
// Newton steps bring the two products down together while every factor stays positive. Eliminating
// the examples' unknowns leaves one linear system of the size of v.

#include "engine/numeric/svm_interior_point.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "engine/numeric/aligned_vector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/numeric/svm_interior_point.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> kTag;
constexpr size_t kLanes = hn::MaxLanes(kTag);
using Vec = hn::Vec<decltype(kTag)>;

Vec All(double value) { return hn::Set(kTag, value); }
double Sum(Vec lanes) { return hn::GetLane(hn::SumOfLanes(kTag, lanes)); }

constexpr int kMostSteps = 200;
// Of the duality gap, relative to the objective.
constexpr double kTolerance = 1e-8;
// How much of the way to the nearest bound a step goes.
constexpr double kBoldness = 0.99;

// The system's matrix is summed in square tiles that fit the registers, over chunks of groups that
// fit the first cache.
constexpr size_t kTile = 3;
constexpr size_t kChunk = 12;
using Tile = std::array<Vec, kTile * kTile>;

struct Unknowns {
  Vec force;
  // cost - force, which a subtraction would round to zero near the optimum.
  Vec room;
  Vec surplus;
  Vec loss;
};

// An example in each lane.
struct Group {
  Vec cost;
  Unknowns now;
  // The room changes against the force.
  struct {
    Vec force;
    Vec surplus;
    Vec loss;
  } change;
  // How far the force falls when z . v rises by one.
  Vec give;
};

class InteriorPoint {
 public:
  InteriorPoint(const Matrix& points, std::span<const SvmExample> examples)
      : size_(points.columns() + 1),
        tiles_((size_ + kTile - 1) / kTile),
        groups_((examples.size() + kLanes - 1) / kLanes),
        z_(groups_.size() * size_ * kLanes),
        plane_(Eigen::VectorXd::Zero(size_)),
        plane_change_(size_),
        system_(tiles_ * kTile, tiles_ * kTile),
        chunk_(kChunk * tiles_ * kTile),
        tile_sums_(tiles_ * (tiles_ + 1) / 2),
        column_sums_(size_) {
    // A spare lane holds z = 0, so it exerts no force on the plane.
    std::vector<double> costs(groups_.size() * kLanes);
    for (size_t i = 0; i < examples.size(); ++i) {
      const auto [point, side, cost] = examples[i];
      costs[i] = cost;
      double* z = &z_[i / kLanes * size_ * kLanes + i % kLanes];
      for (size_t j = 0; j + 1 < size_; ++j) z[j * kLanes] = side * points[point][j];
      z[(size_ - 1) * kLanes] = side;
    }
    const Vec force = All(std::ranges::min(examples, {}, &SvmExample::cost).cost / 2);
    for (size_t g = 0; g < groups_.size(); ++g) {
      groups_[g].cost = hn::LoadU(kTag, &costs[g * kLanes]);
      const Vec room = hn::Max(groups_[g].cost - force, force);
      groups_[g].now = {.force = force, .room = room, .surplus = All(0.25), .loss = All(1.25)};
    }
  }

  Hyperplane Solve() {
    // The part that is left of the starting point's error in the linear condition.
    double imbalance = 1;
    for (int step = 0; step < kMostSteps; ++step) {
      const double gap = GapAfter(0);
      if (imbalance < kTolerance && gap < kTolerance * Objective()) break;
      if (!FactorSystem()) break;
      // The further a step aimed at zero would get, the lower the real one aims.
      const double progress = GapAfter(std::min(1.0, FindChange(0))) / gap;
      const double product = std::pow(progress, 4) * gap / (2.0 * kLanes * groups_.size());
      const double length = std::min(1.0, kBoldness * FindChange(product));
      Advance(length);
      imbalance *= 1 - length;
    }
    return {.weights = {plane_.begin(), plane_.end() - 1}, .bias = plane_[size_ - 1]};
  }

 private:
  Vec Z(size_t group, size_t j) const { return hn::Load(kTag, &z_[(group * size_ + j) * kLanes]); }

  static Unknowns After(const Group& group, double length) {
    return {.force = hn::MulAdd(All(length), group.change.force, group.now.force),
            .room = hn::NegMulAdd(All(length), group.change.force, group.now.room),
            .surplus = hn::MulAdd(All(length), group.change.surplus, group.now.surplus),
            .loss = hn::MulAdd(All(length), group.change.loss, group.now.loss)};
  }

  double GapAfter(double length) const {
    Vec gap = All(0);
    for (const Group& group : groups_) {
      const auto [force, room, surplus, loss] = After(group, length);
      gap += force * surplus + room * loss;
    }
    return Sum(gap);
  }

  double Objective() const {
    Vec loss = All(0);
    for (const Group& group : groups_) loss += group.cost * group.now.loss;
    return plane_.head(size_ - 1).squaredNorm() / 2 + Sum(loss);
  }

  // Adds the products of the first `count` groups of chunk_ to the tiles of the lower triangle.
  void SumChunk(size_t count) {
    auto tile = tile_sums_.begin();
    for (size_t row = 0; row < tiles_; ++row) {
      for (size_t column = 0; column <= row; ++column, ++tile) {
        Tile sums;
        for (size_t k = 0; k < sums.size(); ++k) sums[k] = (*tile)[k];
        for (size_t g = 0; g < count; ++g) {
          const Vec* left = &chunk_[(g * tiles_ + row) * kTile];
          const Vec* right = &chunk_[(g * tiles_ + column) * kTile];
          for (size_t k = 0; k < sums.size(); ++k) {
            sums[k] = hn::MulAdd(left[k / kTile], right[k % kTile], sums[k]);
          }
        }
        for (size_t k = 0; k < sums.size(); ++k) (*tile)[k] = sums[k];
      }
    }
  }

  // Factors diag(1, ... 1, 0) + sum of give * z z'. False once rounding has spoilt it, which
  // happens only next to the optimum.
  bool FactorSystem() {
    for (Tile& tile : tile_sums_) tile.fill(All(0));
    for (size_t first = 0; first < groups_.size(); first += kChunk) {
      const size_t count = std::min(kChunk, groups_.size() - first);
      for (size_t g = 0; g < count; ++g) {
        Group& group = groups_[first + g];
        const auto [force, room, surplus, loss] = group.now;
        group.give = All(1) / (surplus / force + loss / room);
        const Vec root = hn::Sqrt(group.give);
        for (size_t j = 0; j < size_; ++j) chunk_[g * tiles_ * kTile + j] = root * Z(first + g, j);
      }
      SumChunk(count);
    }
    auto tile = tile_sums_.begin();
    for (size_t row = 0; row < tiles_; ++row) {
      for (size_t column = 0; column <= row; ++column, ++tile) {
        for (size_t k = 0; k < tile->size(); ++k) {
          system_(row * kTile + k / kTile, column * kTile + k % kTile) = Sum((*tile)[k]);
        }
      }
    }
    system_.diagonal() *= 1 + 1e-13;
    system_.diagonal().head(size_ - 1).array() += 1;
    return factors_.compute(system_.topLeftCorner(size_, size_)).info() == Eigen::Success;
  }

  // Finds the Newton step that takes both products to `product`, allowing for the second-order
  // error of the change found before. Returns the length at which it would meet a bound.
  double FindChange(double product) {
    std::ranges::fill(column_sums_, All(0));
    for (size_t g = 0; g < groups_.size(); ++g) {
      auto& [cost, now, change, give] = groups_[g];
      change.surplus = (All(product) - change.force * change.surplus) / now.force - now.surplus;
      change.loss = (All(product) + change.force * change.loss) / now.room - now.loss;
      const Vec pull = now.force + give * (change.surplus - change.loss);
      for (size_t j = 0; j < size_; ++j) {
        column_sums_[j] = hn::MulAdd(pull, Z(g, j), column_sums_[j]);
      }
    }
    for (size_t j = 0; j < size_; ++j) plane_change_[j] = Sum(column_sums_[j]);
    plane_change_.head(size_ - 1) -= plane_.head(size_ - 1);
    factors_.solveInPlace(plane_change_);

    Vec fastest_fall = All(0);
    for (size_t g = 0; g < groups_.size(); ++g) {
      auto& [cost, now, change, give] = groups_[g];
      Vec rise = All(0);
      for (size_t j = 0; j < size_; ++j) rise = hn::MulAdd(All(plane_change_[j]), Z(g, j), rise);
      change.force = give * (change.surplus - change.loss - rise);
      const Vec force_fall = hn::Neg(change.force) / now.force;
      const Vec room_fall = change.force / now.room;
      change.surplus += now.surplus * force_fall;
      change.loss += now.loss * room_fall;
      const Vec slack_rise = hn::Min(change.surplus / now.surplus, change.loss / now.loss);
      fastest_fall =
          hn::Max(fastest_fall, hn::Max(hn::Max(force_fall, room_fall), hn::Neg(slack_rise)));
    }
    return 1 / hn::GetLane(hn::MaxOfLanes(kTag, fastest_fall));
  }

  void Advance(double length) {
    plane_ += length * plane_change_;
    for (Group& group : groups_) {
      group.now = After(group, length);
      group.change.force = All(0);
    }
  }

  const size_t size_;
  const size_t tiles_;
  AlignedVector<Group> groups_;
  // By group, then coordinate, then lane.
  AlignedVector<double> z_;
  Eigen::VectorXd plane_;
  Eigen::VectorXd plane_change_;

  // Work space.
  Eigen::MatrixXd system_;
  Eigen::LLT<Eigen::MatrixXd> factors_;
  AlignedVector<Vec> chunk_;
  AlignedVector<Tile> tile_sums_;
  AlignedVector<Vec> column_sums_;
};

Hyperplane Solve(const Matrix& points, std::span<const SvmExample> examples) {
  return InteriorPoint(points, examples).Solve();
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(Solve);

Hyperplane SolveSvmByInteriorPoint(const Matrix& points, std::span<const SvmExample> examples) {
  return HWY_DYNAMIC_DISPATCH(Solve)(points, examples);
}

}  // namespace faultgrid
#endif
