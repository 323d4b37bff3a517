// Row-by-row backpropagation, rearranged into small matrix products.
//
// With momentum m, a gradient step g moves a weight by g, then m g, then m^2 g, ... in all by
// g / (1 - m). We store *settled* weights, which hold each step in full, and allow for the share
// m^lag that has not yet arrived `lag` rows later.
//
// The step of a hidden unit is its error times the row's inputs x. So it shifts the unit's sum for
// a later row x' by that error times x . x', and these products are the same in every epoch. That
// lets the hidden weights stand still for a block of rows: one matrix product gives the block's
// sums, each row corrects its own from the last few errors, and a second product applies the steps.
//
// A vector holds a few units of each of four networks, a *team*. Teams take turns within each row,
// so that one computes while another waits for a result.

#include "engine/learners/backpropagation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/numeric/aligned_vector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learners/backpropagation.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/learners/team_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

constexpr size_t kBlock = 8;
// Less than this share of a step is lost in the rounding of a weight.
constexpr double kNegligibleShare = 1e-5;

size_t CeilDiv(size_t count, size_t by) { return (count + by - 1) / by; }

// What all teams share.
struct Shape {
  Shape(const Schedule& schedule, const Network& network)
      : inputs(network.hidden.columns()),
        units(network.hidden.rows()),
        width(CeilDiv(units, kUnitsPerVector)),
        outputs(network.output.rows()),
        lags(std::max<size_t>(kBlock, std::ceil(std::log(kNegligibleShare) /
                                                std::log(std::max(schedule.momentum, 0.01))))),
        record(inputs + lags + outputs),
        momentum(schedule.momentum),
        settled_rate(schedule.rate / (1 - schedule.momentum)) {}

  // With the constant 1 that carries the bias.
  size_t inputs;
  size_t units;
  // The vectors that hold a number for each hidden unit.
  size_t width;
  size_t outputs;
  // How many earlier rows correct a row's sums.
  size_t lags;
  // A row's record: its inputs, the factor of each earlier row's error (oldest first), its targets.
  size_t record;
  float momentum;
  float settled_rate;
};

struct OutputWeight {
  Vec settled;
  // The part of `settled` that has not yet arrived.
  Vec pending;

  Vec Now() const { return settled - pending; }
  void Step(Vec step, Vec momentum) {
    settled += step;
    pending = (pending + step) * momentum;
  }
};

class Team {
 public:
  // Records past a member's last row are zero, and change nothing.
  Team(const Shape& shape, size_t rows)
      : shape_(shape),
        records_((rows + kBlock) * shape.record),
        hidden_weights_(shape.inputs * shape.width),
        output_weights_(shape.outputs * (shape.width + 1)),
        in_use_(shape.width),
        activity_(kBlock * shape.width),
        errors_((shape.lags + kBlock) * shape.width),
        outputs_(shape.outputs) {}

  void Enrol(size_t member, const Dataset& data, Trainee& trainee) {
    WriteRecords(member, data, trainee);
    for (size_t unit = 0; unit < shape_.units; ++unit) {
      SetLane(in_use_[unit / kUnitsPerVector], LaneOf(member, unit), 1);
    }
    ForEachWeight(member, trainee.network,
                  [](Vec& lanes, size_t lane, double weight) { SetLane(lanes, lane, weight); });
  }

  void Release(size_t member, Network& network) {
    ForEachWeight(member, network,
                  [](Vec& lanes, size_t lane, double& weight) { weight = LaneAt(lanes, lane); });
  }

  void StartEpoch() {
    for (OutputWeight& weight : output_weights_) weight.pending = All(0);
  }

  void StartBlock(size_t first_row) {
    block_ = &records_[first_row * shape_.record];
    std::copy(errors_.end() - shape_.lags * shape_.width, errors_.end(), errors_.begin());
    std::ranges::fill(activity_, All(0));
    AddProduct({block_, shape_.record, 1}, hidden_weights_.data(), activity_.data(), kBlock,
               shape_.inputs, shape_.width);
  }

  // The stages of the row at place `t` in the block.
  void ActivateHidden(size_t t) {
    const size_t width = shape_.width;
    const char* next = reinterpret_cast<const char*>(Record(t + kBlock));
    for (size_t i = 0; i < shape_.record * sizeof(PerMember); i += 64) hwy::Prefetch(next + i);
    Vec* activity = &activity_[t * width];
    AddProduct({Record(t) + shape_.inputs, 0, 1}, &errors_[t * width], activity, 1, shape_.lags,
               width);
    for (size_t v = 0; v < width; ++v) activity[v] = Sigmoid(activity[v], in_use_[v]);
  }

  void ActivateOutputs(size_t t) {
    const size_t width = shape_.width;
    const Vec* activity = &activity_[t * width];
    for (size_t k = 0; k < shape_.outputs; ++k) {
      const OutputWeight* weights = &output_weights_[k * (width + 1)];
      Vec sum = All(0);
      for (size_t v = 0; v < width; ++v) sum = hn::MulAdd(weights[v].Now(), activity[v], sum);
      outputs_[k] = Sigmoid(SumOverUnits(sum) + weights[width].Now(), All(1));
    }
  }

  void PropagateErrors(size_t t) {
    const size_t width = shape_.width;
    const Vec* activity = &activity_[t * width];
    Vec* errors = &errors_[(shape_.lags + t) * width];
    const Vec momentum = All(shape_.momentum);
    const Vec rate = All(shape_.settled_rate) * Spread(Record(t)[shape_.inputs - 1]);
    // A lone output also answers for its mirror image.
    const Vec copies = All(shape_.outputs == 1 ? 2 : 1);
    for (size_t k = 0; k < shape_.outputs; ++k) {
      OutputWeight* weights = &output_weights_[k * (width + 1)];
      const Vec output = outputs_[k];
      const Vec target = Spread(Record(t)[shape_.inputs + shape_.lags + k]);
      const Vec error = rate * (target - output) * Slope(output);
      for (size_t v = 0; v < width; ++v) {
        const Vec others = k == 0 ? All(0) : errors[v];
        errors[v] = hn::MulAdd(copies * error, weights[v].Now() * Slope(activity[v]), others);
        weights[v].Step(error * activity[v], momentum);
      }
      weights[width].Step(error, momentum);
    }
  }

  void FinishBlock() {
    AddProduct({block_, 1, shape_.record}, &errors_[shape_.lags * shape_.width],
               hidden_weights_.data(), shape_.inputs, kBlock, shape_.width);
  }

 private:
  const PerMember* Record(size_t t) const { return block_ + t * shape_.record; }

  void WriteRecords(size_t member, const Dataset& data, const Trainee& trainee) {
    const Matrix points = Encode(trainee.network.encoding, data.columns(), trainee.rows);
    for (size_t i = 0; i < points.rows(); ++i) {
      const std::span<const double> point = points[i];
      PerMember* record = &records_[i * shape_.record];
      for (size_t j = 0; j < point.size(); ++j) record[j][member] = point[j];
      record[point.size()][member] = 1;

      PerMember* targets = record + shape_.inputs + shape_.lags;
      double pending = 1;
      for (size_t lag = 1; lag <= std::min(i, shape_.lags); ++lag) {
        pending *= shape_.momentum;
        const double unapplied = lag <= i % kBlock ? 1 : 0;
        (*(targets - lag))[member] =
            (unapplied - pending) *
            std::transform_reduce(point.begin(), point.end(), points[i - lag].begin(), 1.0);
      }
      const int label = data.labels()[trainee.rows[i]];
      if (shape_.outputs == 1) {
        targets[0][member] = label;
      } else {
        targets[label][member] = 1;
      }
    }
  }

  // Calls visit(vector, lane, weight) for each lane that holds a weight of the member's network.
  template <typename Visit>
  void ForEachWeight(size_t member, Network& network, Visit visit) {
    const size_t width = shape_.width;
    for (size_t unit = 0; unit < shape_.units; ++unit) {
      const size_t v = unit / kUnitsPerVector;
      const size_t lane = LaneOf(member, unit);
      for (size_t j = 0; j < shape_.inputs; ++j) {
        visit(hidden_weights_[j * width + v], lane, network.hidden[unit][j]);
      }
      for (size_t k = 0; k < shape_.outputs; ++k) {
        visit(output_weights_[k * (width + 1) + v].settled, lane, network.output[k][unit]);
      }
    }
    for (size_t k = 0; k < shape_.outputs; ++k) {
      Vec& bias = output_weights_[k * (width + 1) + width].settled;
      for (size_t copy = 0; copy < kUnitsPerVector; ++copy) {
        visit(bias, LaneOf(member, copy), network.output[k].back());
      }
    }
  }

  Shape shape_;
  AlignedVector<PerMember> records_;
  // Settled, per input.
  AlignedVector<Vec> hidden_weights_;
  // Per output: the weights of the hidden units, then the bias in all of a member's lanes.
  AlignedVector<OutputWeight> output_weights_;
  // 1 in the lanes that hold a hidden unit.
  AlignedVector<Vec> in_use_;

  const PerMember* block_ = nullptr;
  // Per row of the block: the hidden units' sums, and then their sigmoids.
  AlignedVector<Vec> activity_;
  // The hidden units' errors times the settled rate: for `lags` rows before the block, then for it.
  AlignedVector<Vec> errors_;
  AlignedVector<Vec> outputs_;
};

void Train(const Dataset& data, const Schedule& schedule, std::span<Trainee> trainees) {
  const Shape shape(schedule, trainees.front().network);
  size_t rows = 0;
  for (const Trainee& trainee : trainees) rows = std::max(rows, trainee.rows.size());
  rows = CeilDiv(rows, kBlock) * kBlock;

  std::vector<Team> teams;
  for (size_t i = 0; i < trainees.size(); ++i) {
    if (i % kMembers == 0) teams.emplace_back(shape, rows);
    teams.back().Enrol(i % kMembers, data, trainees[i]);
  }
  for (int epoch = 0; epoch < schedule.epochs; ++epoch) {
    for (Team& team : teams) team.StartEpoch();
    for (size_t first = 0; first < rows; first += kBlock) {
      for (Team& team : teams) team.StartBlock(first);
      for (size_t t = 0; t < kBlock; ++t) {
        for (Team& team : teams) team.ActivateHidden(t);
        for (Team& team : teams) team.ActivateOutputs(t);
        for (Team& team : teams) team.PropagateErrors(t);
      }
      for (Team& team : teams) team.FinishBlock();
    }
  }
  for (size_t i = 0; i < trainees.size(); ++i) {
    teams[i / kMembers].Release(i % kMembers, trainees[i].network);
  }
}

}  // namespace
}  // namespace faultgrid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faultgrid {

HWY_EXPORT(Train);

void Backpropagate(const Dataset& data, const Schedule& schedule, std::span<Trainee> trainees) {
  HWY_DYNAMIC_DISPATCH(Train)(data, schedule, trainees);
}

}  // namespace faultgrid
#endif
