#include "engine/learners/xgboost.h"

#include <xgboost/c_api.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "engine/base/status_macros.h"

namespace faultgrid {
namespace {

using Matrix = std::unique_ptr<void, decltype([](void* handle) { XGDMatrixFree(handle); })>;
using Booster = std::unique_ptr<void, decltype([](void* handle) { XGBoosterFree(handle); })>;

// The library's return code as a status, without the stack trace that follows its message.
absl::Status Check(int code) {
  if (code == 0) return absl::OkStatus();
  const absl::string_view error = XGBGetLastError();
  return absl::InternalError(absl::StrCat("XGBoost: ", error.substr(0, error.find('\n'))));
}

// Describes `items` in NumPy's array interface, which is how the library takes arrays.
template <typename T>
std::string ArrayInterface(const std::vector<T>& items) {
  return absl::StrFormat(R"({"data":[%d,true],"shape":[%d],"typestr":"<%c%d","version":3})",
                         reinterpret_cast<uintptr_t>(items.data()), items.size(),
                         std::is_integral_v<T> ? 'u' : 'f', sizeof(T));
}

// A sparse matrix that leaves missing values out and has a feature for each category.
absl::StatusOr<Matrix> MatrixOf(std::span<const Column> columns, std::span<const Row> rows) {
  // The library works in floats, and adds values to find a threshold.
  constexpr double kLargest = std::numeric_limits<float>::max() / 4;
  std::vector<uint64_t> row_starts = {0};
  std::vector<uint32_t> features;
  std::vector<float> values;
  features.reserve(rows.size() * columns.size());
  values.reserve(rows.size() * columns.size());
  uint32_t width = 0;
  for (const Row row : rows) {
    width = 0;
    for (const Column& column : columns) {
      if (const double value = column.values[row]; !IsMissing(value)) {
        features.push_back(column.nominal() ? width + static_cast<uint32_t>(value) : width);
        values.push_back(column.nominal() ? 1 : std::clamp(value, -kLargest, kLargest));
      }
      width += column.nominal() ? column.categories.size() : 1;
    }
    row_starts.push_back(values.size());
  }
  DMatrixHandle matrix = nullptr;
  RETURN_IF_ERROR(Check(XGDMatrixCreateFromCSR(
      ArrayInterface(row_starts).c_str(), ArrayInterface(features).c_str(),
      ArrayInterface(values).c_str(), width, R"({"missing":NaN,"nthread":1})", &matrix)));
  return Matrix(matrix);
}

// A row of weight n adds to every sum of gradients what n repeats would, for an n-th of the work.
absl::StatusOr<Matrix> TrainingMatrix(const Dataset& data, std::span<const Row> rows) {
  std::vector<Row> distinct;
  std::vector<float> labels;
  std::vector<float> weights;
  for (const auto [row, count] : MergeRepeats(data, rows)) {
    distinct.push_back(row);
    labels.push_back(data.labels()[row]);
    weights.push_back(count);
  }
  ASSIGN_OR_RETURN(Matrix matrix, MatrixOf(data.columns(), distinct));
  RETURN_IF_ERROR(
      Check(XGDMatrixSetFloatInfo(matrix.get(), "label", labels.data(), labels.size())));
  RETURN_IF_ERROR(
      Check(XGDMatrixSetFloatInfo(matrix.get(), "weight", weights.data(), weights.size())));
  return matrix;
}

class XgboostModel : public Model {
 public:
  XgboostModel(Booster booster, int classes) : booster_(std::move(booster)), classes_(classes) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    Probabilities probabilities(rows.size(), classes_);
    if (rows.empty()) return probabilities;
    ASSIGN_OR_RETURN(const Matrix matrix, MatrixOf(columns, rows));
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    const float* scores = nullptr;
    RETURN_IF_ERROR(Check(XGBoosterPredictFromDMatrix(
        booster_.get(), matrix.get(),
        R"({"type":0,"training":false,"iteration_begin":0,"iteration_end":0,"strict_shape":false})",
        &shape, &dimensions, &scores)));
    for (size_t i = 0; i < rows.size(); ++i) {
      if (classes_ == 2) {
        probabilities[i][0] = 1.0 - scores[i];
        probabilities[i][1] = scores[i];
      } else {
        // Floats sum to 1 only roughly.
        const std::span<const float> row(scores + i * classes_, classes_);
        const double sum = std::accumulate(row.begin(), row.end(), 0.0);
        for (int label = 0; label < classes_; ++label) probabilities[i][label] = row[label] / sum;
      }
    }
    return probabilities;
  }

 private:
  Booster booster_;
  int classes_;
};

class Xgboost : public Learner {
 public:
  explicit Xgboost(Settings settings) : settings_(std::move(settings)) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t /*seed*/) const override {
    RETURN_IF_ERROR(Check(XGBSetGlobalConfig(R"({"verbosity":0})")));
    ASSIGN_OR_RETURN(const Matrix matrix, TrainingMatrix(data, rows));
    DMatrixHandle cached = matrix.get();
    BoosterHandle handle = nullptr;
    RETURN_IF_ERROR(Check(XGBoosterCreate(&cached, 1, &handle)));
    Booster booster(handle);
    for (const auto& [name, value] : LibraryParameters(data.classes())) {
      RETURN_IF_ERROR(Check(XGBoosterSetParam(handle, name, value.c_str())));
    }
    const int rounds = static_cast<int>(settings_.at("rounds"));
    for (int round = 0; round < rounds; ++round) {
      RETURN_IF_ERROR(Check(XGBoosterUpdateOneIter(handle, round, matrix.get())));
    }
    return std::make_unique<XgboostModel>(std::move(booster), data.classes());
  }

 private:
  std::vector<std::pair<const char*, std::string>> LibraryParameters(int classes) const {
    const auto setting = [&](const char* name) {
      return absl::StrFormat("%.9g", settings_.at(name));
    };
    return {
        {"nthread", "1"},
        {"objective", classes == 2 ? "binary:logistic" : "multi:softprob"},
        {"num_class", absl::StrCat(classes == 2 ? 0 : classes)},
        {"max_depth", setting("depth")},
        {"eta", setting("rate")},
        {"min_child_weight", setting("leaf")},
        {"lambda", setting("lambda")},
    };
  }

  Settings settings_;
};

std::string LibraryVersion() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  XGBoostVersion(&major, &minor, &patch);
  return absl::StrCat(major, ".", minor, ".", patch);
}

}  // namespace

LearnerKind XgboostKind() {
  return {
      .name = "xgb",
      .title = "XGBoost",
      .version = absl::StrCat("1+xgboost-", LibraryVersion()),
      .parameters = {{"rounds", "rounds of boosting", 100, 1, 100000, true},
                     {"depth", "most levels of splits in a tree", 6, 1, 30, true},
                     {"rate", "learning rate", 0.3, 0.0001, 1},
                     {"leaf", "least sum of second derivatives in a leaf", 1, 0, 1e6},
                     {"lambda", "L2 penalty on leaf values", 1, 0, 1e6}},
      .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
        return std::make_unique<Xgboost>(settings);
      },
      .seconds_per_fold =
          [](const Settings& settings, const TableShape& shape) {
            const double cells = static_cast<double>(shape.distinct_rows) * shape.columns;
            return settings.at("rounds") * (3e-5 + 4e-9 * cells * settings.at("depth"));
          },
  };
}

}  // namespace faultgrid
