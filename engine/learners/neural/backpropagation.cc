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
// A vector holds a few units of each of four networks, a *team*, and a *strip* is as many vectors
// as stay in registers. All strips take turns within each row, so that one computes while another
// waits for a result.

#include "engine/learners/neural/backpropagation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>

#include "engine/numeric/aligned_vector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learners/neural/backpropagation.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/learners/neural/team_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace faultgrid::HWY_NAMESPACE {
namespace {

constexpr size_t kBlock = 8;
// Less than this share of a step is lost in the rounding of a weight.
constexpr double kNegligibleShare = 1e-5;

size_t CeilDiv(size_t count, size_t by) { return (count + by - 1) / by; }

// What all teams share.
struct Shape {
  Shape(const Schedule& schedule, std::span<const Trainee> trainees)
      : inputs(trainees.front().network.hidden.columns()),
        units(trainees.front().network.hidden.rows()),
        outputs(trainees.front().network.output.rows()),
        momentum(schedule.momentum),
        settled_rate(schedule.rate / (1 - schedule.momentum)) {
    for (const Trainee& trainee : trainees) rows = std::max(rows, trainee.rows.size());
    while (std::pow(momentum, lags) > kNegligibleShare) ++lags;
    first_target = inputs + lags;
    record = first_target + outputs;
  }

  // With the constant 1 that carries the bias.
  size_t inputs;
  size_t units;
  size_t outputs;
  float momentum;
  float settled_rate;
  // Of the trainee with the most.
  size_t rows = 0;
  // How many earlier rows correct a row's sums.
  size_t lags = kBlock - 1;
  // A row's record: its inputs, the factor of each earlier row's error (oldest first), its targets.
  size_t first_target;
  size_t record;
};

// Fills in the member's part of a record for each of its rows.
void WriteRecords(const Shape& shape, const Dataset& data, const Trainee& trainee, size_t member,
                  PerMember* record) {
  const Matrix points = Encode(trainee.network.encoding, data.columns(), trainee.rows);
  for (size_t i = 0; i < points.rows(); ++i, record += shape.record) {
    const std::span<const double> point = points[i];
    for (size_t j = 0; j < point.size(); ++j) record[j][member] = point[j];
    record[point.size()][member] = 1;

    double pending = 1;
    for (size_t lag = 1; lag <= std::min(i, shape.lags); ++lag) {
      pending *= shape.momentum;
      const double unapplied = lag <= i % kBlock ? 1 : 0;
      record[shape.first_target - lag][member] =
          (unapplied - pending) *
          std::transform_reduce(point.begin(), point.end(), points[i - lag].begin(), 1.0);
    }

    const int label = data.labels()[trainee.rows[i]];
    if (shape.outputs == 1) {
      record[shape.first_target][member] = label;
    } else {
      record[shape.first_target + label][member] = 1;
    }
  }
}

// Output weights change after every row, so they carry their momentum themselves.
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

// An output unit of each member, repeated in all of the member's lanes.
struct Output {
  OutputWeight bias;
  // Of the current row: what the hidden units send, lane by lane, and the error times the rate.
  Vec received;
  Vec error;
};

struct Team {
  explicit Team(const Shape& shape)
      : records((shape.rows + 2 * kBlock) * shape.record), outputs(shape.outputs) {}

  HWY_INLINE void FindErrors(const Shape& shape, size_t row) {
    const PerMember* record = &records[row * shape.record];
    const auto* ahead = reinterpret_cast<const char*>(record + kBlock * shape.record);
    for (size_t i = 0; i < shape.record * sizeof(PerMember); i += 64) hwy::Prefetch(ahead + i);

    const Vec rate = All(shape.settled_rate) * Spread(record[shape.inputs - 1]);
    const PerMember* target = record + shape.first_target;
    for (Output& output : outputs) {
      const Vec value = Sigmoid(SumOverUnits(output.received) + output.bias.Now(), All(1));
      output.received = All(0);
      output.error = rate * (Spread(*target++) - value) * Slope(value);
      output.bias.Step(output.error, All(shape.momentum));
    }
  }

  // Zero past a member's last row, where they change nothing.
  AlignedVector<PerMember> records;
  AlignedVector<Output> outputs;
};

// As many of a team's hidden units as fit a strip.
template <size_t kWidth>
class HiddenUnits {
 public:
  static constexpr size_t kUnits = kWidth * kUnitsPerVector;

  HiddenUnits(const Shape& shape, Team& team)
      : records_(team.records.data()),
        outputs_(team.outputs),
        weights_(shape.inputs),
        errors_(shape.lags + kBlock),
        output_weights_(shape.outputs) {}

  // Calls visit(vector, lane, weight) for each weight into or out of the network's `unit`.
  template <typename Visit>
  void ForEachWeight(size_t member, Network& network, size_t unit, Visit visit) {
    const size_t v = unit % kUnits / kUnitsPerVector;
    const size_t lane = LaneOf(member, unit);
    SetLane(in_use_[v], lane, 1);
    for (size_t j = 0; j < weights_.size(); ++j) {
      visit(weights_[j][v], lane, network.hidden[unit][j]);
    }
    for (size_t k = 0; k < outputs_.size(); ++k) {
      visit(output_weights_[k][v].settled, lane, network.output[k][unit]);
    }
  }

  void StartEpoch() {
    for (auto& weights : output_weights_) {
      for (OutputWeight& weight : weights) weight.pending = All(0);
    }
  }

  void StartBlock(const Shape& shape, size_t row) {
    std::copy(errors_.begin() + kBlock, errors_.end(), errors_.begin());
    AddProduct({&records_[row * shape.record], shape.record, 1}, weights_.data(), kBlock,
               shape.inputs, sums_.data());
  }

  HWY_INLINE void Activate(const Shape& shape, size_t row) {
    Strip<kWidth> sums;
    for (size_t v = 0; v < kWidth; ++v) {
      sums[v] = sums_[row % kBlock][v];
      sums_[row % kBlock][v] = All(0);
    }
    AddTile<1>({&records_[row * shape.record + shape.inputs], 0, 1}, &errors_[row % kBlock],
               shape.lags, &sums);
    for (size_t v = 0; v < kWidth; ++v) values_[v] = Sigmoid(sums[v], in_use_[v]);
    for (size_t k = 0; k < outputs_.size(); ++k) {
      Vec sent = outputs_[k].received;
      for (size_t v = 0; v < kWidth; ++v) {
        sent = hn::MulAdd(output_weights_[k][v].Now(), values_[v], sent);
      }
      outputs_[k].received = sent;
    }
  }

  HWY_INLINE void FindErrors(const Shape& shape, size_t row) {
    Strip<kWidth> blame;
    for (Vec& lanes : blame) lanes = All(0);
    for (size_t k = 0; k < outputs_.size(); ++k) {
      const Vec error = outputs_[k].error;
      // A lone output also answers for its mirror image.
      const Vec shared = outputs_.size() == 1 ? error + error : error;
      for (size_t v = 0; v < kWidth; ++v) {
        blame[v] = hn::MulAdd(shared, output_weights_[k][v].Now(), blame[v]);
        output_weights_[k][v].Step(error * values_[v], All(shape.momentum));
      }
    }
    Strip<kWidth>& errors = errors_[shape.lags + row % kBlock];
    for (size_t v = 0; v < kWidth; ++v) errors[v] = blame[v] * Slope(values_[v]);
  }

  void FinishBlock(const Shape& shape, size_t row) {
    AddProduct({&records_[row * shape.record], 1, shape.record}, &errors_[shape.lags], shape.inputs,
               kBlock, weights_.data());
  }

 private:
  // 1 in the lanes that hold a unit.
  Strip<kWidth> in_use_{};
  // For each row of the block, until it is activated.
  std::array<Strip<kWidth>, kBlock> sums_{};
  // For the current row.
  Strip<kWidth> values_{};
  const PerMember* records_;
  std::span<Output> outputs_;
  // Settled, per input.
  AlignedVector<Strip<kWidth>> weights_;
  // Times the rate: for `lags` rows before the block, and then for the block's own.
  AlignedVector<Strip<kWidth>> errors_;
  AlignedVector<std::array<OutputWeight, kWidth>> output_weights_;
};

template <size_t kWidth>
void TrainInStrips(const Shape shape, int epochs, std::span<Trainee> trainees,
                   std::span<Team> teams) {
  using Units = HiddenUnits<kWidth>;
  const size_t strips = CeilDiv(shape.units, Units::kUnits);
  AlignedVector<Units> layer;
  for (Team& team : teams) layer.insert(layer.end(), strips, Units(shape, team));

  const auto for_each_weight = [&](auto visit) HWY_ATTR {
    for (size_t i = 0; i < trainees.size(); ++i) {
      const size_t team = i / kMembers;
      const size_t member = i % kMembers;
      Network& network = trainees[i].network;
      for (size_t unit = 0; unit < shape.units; ++unit) {
        layer[team * strips + unit / Units::kUnits].ForEachWeight(member, network, unit, visit);
      }
      for (size_t k = 0; k < shape.outputs; ++k) {
        for (size_t lane = member; lane < kLanes; lane += kMembers) {
          visit(teams[team].outputs[k].bias.settled, lane, network.output[k].back());
        }
      }
    }
  };

  for_each_weight(SetLane);
  for (int epoch = 0; epoch < epochs; ++epoch) {
    for (Units& units : layer) units.StartEpoch();
    for (Team& team : teams) {
      for (Output& output : team.outputs) output.bias.pending = All(0);
    }
    for (size_t first = 0; first < shape.rows; first += kBlock) {
      for (Units& units : layer) units.StartBlock(shape, first);
      for (size_t row = first; row < first + kBlock; ++row) {
        for (Units& units : layer) units.Activate(shape, row);
        for (Team& team : teams) team.FindErrors(shape, row);
        for (Units& units : layer) units.FindErrors(shape, row);
      }
      for (Units& units : layer) units.FinishBlock(shape, first);
    }
  }
  for_each_weight(ReadLane);
}

// Wide strips are quicker, but may leave more lanes idle.
size_t BestWidth(size_t units) {
  const auto cost = [&](size_t width) {
    return CeilDiv(units, width * kUnitsPerVector) * (width + 1);
  };
  return std::ranges::min(std::views::iota(size_t{1}, kWidestStrip + 1), {}, cost);
}

void Train(const Dataset& data, const Schedule& schedule, std::span<Trainee> trainees) {
  const Shape shape(schedule, trainees);
  std::vector<Team> teams;
  for (size_t i = 0; i < trainees.size(); ++i) {
    if (i % kMembers == 0) teams.emplace_back(shape);
    WriteRecords(shape, data, trainees[i], i % kMembers, teams.back().records.data());
  }
  constexpr std::array kByWidth = {TrainInStrips<1>, TrainInStrips<2>, TrainInStrips<3>,
                                   TrainInStrips<4>, TrainInStrips<5>};
  kByWidth[BestWidth(shape.units) - 1](shape, schedule.epochs, trainees, teams);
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
