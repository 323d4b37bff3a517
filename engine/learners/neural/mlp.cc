#include "engine/learners/neural/mlp.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "engine/learners/neural/backpropagation.h"

namespace faultgrid {
namespace {

constexpr double kLargestStartingWeight = 0.05;
// Keeps every output above zero, so that outputs can be divided by their sum.
constexpr double kSaturation = 45;
constexpr size_t kMostWeights = size_t{1} << 22;

void Activate(const Matrix& units, std::span<const double> inputs, std::span<double> outputs) {
  for (size_t unit = 0; unit < units.rows(); ++unit) {
    const double sum = std::transform_reduce(inputs.begin(), inputs.end(), units[unit].begin(),
                                             units[unit].back());
    outputs[unit] = 1 / (1 + std::exp(-std::max(sum, -kSaturation)));
  }
}

struct MlpModel final : Model {
  explicit MlpModel(Network trained) : network(std::move(trained)) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    const Matrix points = Encode(network.encoding, columns, rows);
    const size_t outputs = network.output.rows();
    Probabilities shares(rows.size(), std::max(2, static_cast<int>(outputs)));
    std::vector<double> hidden(network.hidden.rows());
    for (size_t i = 0; i < rows.size(); ++i) {
      Activate(network.hidden, points[i], hidden);
      Activate(network.output, hidden, shares[i].last(outputs));
      if (outputs == 1) shares[i][0] = 1 - shares[i][1];
      const double total = std::reduce(shares[i].begin(), shares[i].end());
      for (double& share : shares[i]) share /= total;
    }
    return shares;
  }

  absl::Status Save(ByteWriter& out) const override {
    out.Write(network.encoding, network.hidden, network.output);
    return absl::OkStatus();
  }

  Network network;
};

size_t OutputUnits(int classes) { return classes == 2 ? 1 : classes; }

absl::StatusOr<std::unique_ptr<Model>> Load(ByteReader& in, std::span<const Column> columns,
                                            int classes) {
  Network network;
  in.Read(network.encoding, network.hidden, network.output);
  const size_t hidden = network.hidden.rows();
  if (!in.Expect(Encodes(network.encoding, columns) &&
                 network.hidden.HasShape(hidden, network.encoding.size() + 1) &&
                 network.output.HasShape(OutputUnits(classes), hidden + 1))) {
    return in.status();
  }
  return std::make_unique<MlpModel>(std::move(network));
}

Matrix RandomUnits(size_t count, size_t inputs, Random& random) {
  Matrix units(count, inputs + 1);
  for (size_t unit = 0; unit < count; ++unit) {
    for (double& weight : units[unit]) weight = (2 * random.Uniform() - 1) * kLargestStartingWeight;
  }
  return units;
}

size_t HiddenUnits(size_t setting, size_t inputs, int classes) {
  return setting > 0 ? setting : (inputs + classes) / 2;
}

class Mlp final : public Learner {
 public:
  explicit Mlp(const Settings& settings)
      : hidden_(static_cast<size_t>(settings.at("hidden"))),
        schedule_{.epochs = static_cast<int>(settings.at("epochs")),
                  .rate = settings.at("rate"),
                  .momentum = settings.at("momentum")} {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t seed) const override {
    ASSIGN_OR_RETURN(Trainee trainee, Untrained(data, rows, seed));
    Backpropagate(data, schedule_, {&trainee, 1});
    return std::make_unique<MlpModel>(std::move(trainee.network));
  }

  absl::StatusOr<std::vector<Probabilities>> PredictSplits(
      const Dataset& data, std::span<const Split> splits) const override {
    std::vector<Probabilities> predictions;
    for (size_t first = 0; first < splits.size(); first += kTraineesAtOnce) {
      const auto batch = splits.subspan(first, std::min(kTraineesAtOnce, splits.size() - first));
      std::vector<Trainee> trainees;
      for (const Split& split : batch) {
        ASSIGN_OR_RETURN(Trainee trainee, Untrained(data, split.train, split.seed));
        trainees.push_back(std::move(trainee));
      }
      Backpropagate(data, schedule_, trainees);
      for (size_t i = 0; i < batch.size(); ++i) {
        const MlpModel model(std::move(trainees[i].network));
        ASSIGN_OR_RETURN(Probabilities prediction, model.Predict(data.columns(), batch[i].test));
        predictions.push_back(std::move(prediction));
      }
    }
    return predictions;
  }

 private:
  absl::StatusOr<Trainee> Untrained(const Dataset& data, std::span<const Row> rows,
                                    uint64_t seed) const {
    RETURN_IF_ERROR(CheckEncodable(data.columns()));
    Encoding encoding = FitEncoding(data.columns(), rows, Scaling::kCentred);
    const size_t inputs = encoding.size();
    const size_t hidden = HiddenUnits(hidden_, inputs, data.classes());
    if (inputs * hidden > kMostWeights) {
      return absl::InvalidArgumentError(
          absl::StrCat("mlp cannot hold ", hidden, " hidden units with ", inputs,
                       " inputs each; use fewer columns, or fewer units, as in mlp:hidden=20"));
    }
    Random random(seed);
    Trainee trainee{.network = {.encoding = std::move(encoding),
                                .hidden = RandomUnits(hidden, inputs, random),
                                .output = RandomUnits(OutputUnits(data.classes()), hidden, random)},
                    .rows = {rows.begin(), rows.end()}};
    random.Shuffle(trainee.rows);
    return trainee;
  }

  size_t hidden_;
  Schedule schedule_;
};

double SecondsPerFold(const Settings& settings, const TableShape& shape) {
  const size_t hidden = HiddenUnits(static_cast<size_t>(settings.at("hidden")), shape.columns, 2);
  const auto weights = static_cast<double>((shape.columns + 15) * hidden);
  return settings.at("epochs") * static_cast<double>(shape.rows) * (4e-9 + 2e-11 * weights);
}

}  // namespace

LearnerKind MlpKind() {
  return {
      .name = "mlp",
      .title = "Multilayer perceptron",
      .version = "1",
      .parameters = {{.name = "hidden",
                      .meaning = "hidden units; 0 for half of the inputs and classes",
                      .default_value = 0,
                      .min = 0,
                      .max = 10'000,
                      .whole = true},
                     {.name = "epochs",
                      .meaning = "passes over the rows",
                      .default_value = 500,
                      .min = 1,
                      .max = 1'000'000,
                      .whole = true},
                     {.name = "rate",
                      .meaning = "learning rate",
                      .default_value = 0.3,
                      .min = 1e-6,
                      .max = 1},
                     {.name = "momentum",
                      .meaning = "share of each update that the next one repeats",
                      .default_value = 0.2,
                      .min = 0,
                      .max = 0.95}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<Mlp>(settings);
      },
      .load = Load,
      .seconds_per_fold = SecondsPerFold,
      .folds_together = 10,
  };
}

}  // namespace faultgrid
