#include "engine/learners/neural/backpropagation.h"

#include <cmath>
#include <numeric>

#include "tests/support/datasets.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

// The textbook's layer of sigmoids.
struct PlainLayer {
  explicit PlainLayer(const Matrix& start)
      : weights(start), changes(start.rows(), start.columns()) {}

  std::vector<double> Forward(std::span<const double> values) {
    inputs.assign(values.begin(), values.end());
    inputs.push_back(1);
    outputs.clear();
    for (size_t unit = 0; unit < weights.rows(); ++unit) {
      const double sum =
          std::inner_product(inputs.begin(), inputs.end(), weights[unit].begin(), 0.0);
      outputs.push_back(1 / (1 + std::exp(-sum)));
    }
    return outputs;
  }

  // Updates the weights, and returns the errors of the inputs.
  std::vector<double> Backward(const std::vector<double>& errors, const Schedule& schedule) {
    std::vector<double> passed(inputs.size());
    for (size_t unit = 0; unit < weights.rows(); ++unit) {
      const double delta = errors[unit] * outputs[unit] * (1 - outputs[unit]);
      for (size_t j = 0; j < inputs.size(); ++j) {
        passed[j] += delta * weights[unit][j];
        changes[unit][j] = schedule.rate * delta * inputs[j] + schedule.momentum * changes[unit][j];
        weights[unit][j] += changes[unit][j];
      }
    }
    return passed;
  }

  void RunOutMomentum(double momentum) {
    for (size_t unit = 0; unit < weights.rows(); ++unit) {
      for (size_t j = 0; j < inputs.size(); ++j) {
        weights[unit][j] += std::exchange(changes[unit][j], 0) * momentum / (1 - momentum);
      }
    }
  }

  Matrix weights;
  Matrix changes;
  std::vector<double> inputs;
  std::vector<double> outputs;
};

// Trains with an output for every class.
Network TrainPlainly(const Dataset& data, const Schedule& schedule, const Trainee& trainee) {
  Network network = trainee.network;
  const size_t mirrored = data.classes() - network.output.rows();
  Matrix all_outputs(data.classes(), network.output.columns());
  for (size_t k = 0; k < all_outputs.rows(); ++k) {
    for (size_t j = 0; j < all_outputs.columns(); ++j) {
      all_outputs[k][j] = k < mirrored ? -network.output[0][j] : network.output[k - mirrored][j];
    }
  }
  PlainLayer hidden(network.hidden);
  PlainLayer output(all_outputs);
  const Matrix points = Encode(network.encoding, data.columns(), trainee.rows);
  for (int epoch = 0; epoch < schedule.epochs; ++epoch) {
    for (size_t i = 0; i < points.rows(); ++i) {
      std::vector<double> errors = output.Forward(hidden.Forward(points[i]));
      for (double& error : errors) error = -error;
      errors[data.labels()[trainee.rows[i]]] += 1;
      hidden.Backward(output.Backward(errors, schedule), schedule);
    }
    hidden.RunOutMomentum(schedule.momentum);
    output.RunOutMomentum(schedule.momentum);
  }
  network.hidden = hidden.weights;
  for (size_t k = 0; k < network.output.rows(); ++k) {
    std::ranges::copy(output.weights[k + mirrored], network.output[k].begin());
  }
  return network;
}

std::vector<float> WeightsOf(const Network& network) {
  std::vector<float> weights;
  for (const Matrix* layer : {&network.hidden, &network.output}) {
    for (size_t unit = 0; unit < layer->rows(); ++unit) {
      weights.insert(weights.end(), (*layer)[unit].begin(), (*layer)[unit].end());
    }
  }
  return weights;
}

// Six of them, each with its own number of rows.
std::vector<Trainee> RandomTrainees(const Dataset& data, size_t units) {
  Random random(7);
  std::vector<Trainee> trainees;
  for (const size_t count : {37, 1, 40, 8, 25, 33}) {
    std::vector<Row> rows = data.AllRows();
    random.Shuffle(rows);
    rows.resize(count);
    const Encoding encoding = FitEncoding(data.columns(), rows, Scaling::kCentred);
    Network network{encoding, Matrix(units, encoding.size() + 1),
                    Matrix(data.classes() == 2 ? 1 : data.classes(), units + 1)};
    for (Matrix* layer : {&network.hidden, &network.output}) {
      for (size_t unit = 0; unit < layer->rows(); ++unit) {
        for (double& weight : (*layer)[unit]) weight = random.Uniform() - 0.5;
      }
    }
    trainees.push_back({network, rows});
  }
  return trainees;
}

struct Case {
  int classes;
  size_t units;
  double momentum;
};
constexpr Case kCases[] = {{2, 11, 0.2}, {3, 1, 0}, {2, 6, 0.9}, {4, 15, 0.5}, {2, 37, 0.2}};

TEST(Backpropagation, MatchesTheTextbookAndIsTheSameAloneAsInCompany) {
  for (const Case& test : kCases) {
    SCOPED_TRACE(test.units);
    const Dataset data = RandomDataset({.rows = 40, .classes = test.classes, .missing_share = 0.1});
    const Schedule schedule{.epochs = 3, .rate = 0.3, .momentum = test.momentum};
    const std::vector<Trainee> untrained = RandomTrainees(data, test.units);
    OnEachVectorTarget([&] {
      std::vector<Trainee> together = untrained;
      Backpropagate(data, schedule, together);
      for (size_t i = 0; i < untrained.size(); ++i) {
        Trainee alone = untrained[i];
        Backpropagate(data, schedule, {&alone, 1});
        const std::vector<float> weights = WeightsOf(together[i].network);
        EXPECT_EQ(weights, WeightsOf(alone.network));
        EXPECT_THAT(weights, Pointwise(FloatNear(2e-4),
                                       WeightsOf(TrainPlainly(data, schedule, untrained[i]))));
      }
    });
  }
}

}  // namespace
}  // namespace faultgrid
