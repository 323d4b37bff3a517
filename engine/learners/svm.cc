#include "engine/learners/svm.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "engine/data/encoding.h"
#include "engine/numeric/linear_svm.h"

namespace faultgrid {
namespace {

// Votes for `second` where the plane is above zero, and for `first` elsewhere.
struct Contest {
  int first = 0;
  int second = 0;
  Hyperplane plane;

  static auto Fields(auto& self) { return std::tie(self.first, self.second, self.plane); }
};

struct SvmModel final : Model {
  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    const Matrix points = Encode(encoding, columns, rows);
    Probabilities shares(rows.size(), classes);
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const auto& [first, second, plane] : contests) {
        ++shares[i][plane.At(points[i]) > 0 ? second : first];
      }
      for (double& votes : shares[i]) votes /= static_cast<double>(contests.size());
    }
    return shares;
  }

  absl::Status Save(ByteWriter& out) const override {
    out.Write(encoding, contests);
    return absl::OkStatus();
  }

  int classes = 0;
  Encoding encoding;
  std::vector<Contest> contests;
};

absl::StatusOr<std::unique_ptr<Model>> Load(ByteReader& in, std::span<const Column> columns,
                                            int classes) {
  auto model = std::make_unique<SvmModel>();
  model->classes = classes;
  in.Read(model->encoding, model->contests);
  in.Expect(Encodes(model->encoding, columns));
  for (const auto& [first, second, plane] : model->contests) {
    in.Expect(0 <= first && first < second && second < classes &&
              plane.weights.size() == model->encoding.size());
  }
  if (!in.ok()) return in.status();
  return model;
}

class Svm final : public Learner {
 public:
  explicit Svm(double cost) : cost_(cost) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t /*seed*/) const override {
    RETURN_IF_ERROR(CheckEncodable(data.columns()));
    auto model = std::make_unique<SvmModel>();
    model->classes = data.classes();
    model->encoding = FitEncoding(data.columns(), rows, Scaling::kUnit);

    std::vector<Row> distinct;
    std::vector<std::vector<SvmExample>> of_class(data.classes());
    for (const auto [row, count] : MergeRepeats(data, rows)) {
      of_class[data.labels()[row]].push_back(
          {.point = distinct.size(), .side = 1, .cost = cost_ * count});
      distinct.push_back(row);
    }
    const Matrix points = Encode(model->encoding, data.columns(), distinct);

    for (int first = 0; first < data.classes(); ++first) {
      for (SvmExample& example : of_class[first]) example.side = -1;
      for (int second = first + 1; second < data.classes(); ++second) {
        std::vector<SvmExample> examples = of_class[first];
        examples.insert(examples.end(), of_class[second].begin(), of_class[second].end());
        if (examples.empty()) continue;
        model->contests.push_back({first, second, FitLinearSvm(points, examples)});
      }
    }
    return model;
  }

 private:
  double cost_;
};

double SecondsPerFold(const Settings& /*settings*/, const TableShape& shape) {
  const auto size = static_cast<double>(std::min(shape.columns, shape.distinct_rows));
  const auto cells = static_cast<double>(shape.distinct_rows * shape.columns);
  return 2e-5 + cells * (1.5e-8 + 3e-10 * size);
}

}  // namespace

LearnerKind SvmKind() {
  return {
      .name = "svm",
      .title = "Linear support vector machine",
      .version = "1",
      .parameters = {{.name = "c",
                      .meaning = "cost of a row on the wrong side of its margin",
                      .default_value = 1,
                      .min = 1e-6,
                      .max = 1e6}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<Svm>(settings.at("c"));
      },
      .load = Load,
      .seconds_per_fold = SecondsPerFold,
  };
}

}  // namespace faultgrid
