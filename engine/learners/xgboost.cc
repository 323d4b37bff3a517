#include "engine/learners/xgboost.h"

#include <xgboost/c_api.h>

#include <string>
#include <type_traits>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "engine/learners/boosted_trees.h"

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

absl::StatusOr<Matrix> MatrixOf(std::span<const Column> columns, std::span<const Row> rows) {
  const SparseRows sparse(columns, rows);
  DMatrixHandle matrix = nullptr;
  RETURN_IF_ERROR(Check(XGDMatrixCreateFromCSR(ArrayInterface(sparse.starts).c_str(),
                                               ArrayInterface(sparse.features).c_str(),
                                               ArrayInterface(sparse.values).c_str(), sparse.width,
                                               R"({"missing":NaN,"nthread":1})", &matrix)));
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

// Reads lines such as "0:[f2<1.5] yes=1,no=2,missing=1" and "1:leaf=0.25", whose floats are exact.
absl::StatusOr<BoostedTree> ParseDump(absl::string_view dump) {
  BoostedTree tree;
  for (const absl::string_view line : absl::StrSplit(dump, '\n', absl::SkipWhitespace())) {
    const std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar("\t:[f<] =,"), absl::SkipEmpty());
    uint32_t id = 0;
    BoostedNode node;
    const bool is_test = words.size() == 9;
    if (!(is_test || words.size() == 3) || !absl::SimpleAtoi(words[0], &id) ||
        !absl::SimpleAtof(words[2], &node.value) ||
        (is_test &&
         !(absl::SimpleAtoi(words[1], &node.feature) && absl::SimpleAtoi(words[4], &node.below) &&
           absl::SimpleAtoi(words[6], &node.not_below) &&
           absl::SimpleAtoi(words[8], &node.missing)))) {
      return absl::InternalError(absl::StrCat("XGBoost dumped an unknown kind of node: ", line));
    }
    if (id >= tree.size()) tree.resize(id + 1);
    tree[id] = node;
  }
  return tree;
}

class XgboostModel : public Model {
 public:
  XgboostModel(Booster booster, int classes) : booster_(std::move(booster)), classes_(classes) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    if (rows.empty()) return Probabilities(0, classes_);
    ASSIGN_OR_RETURN(const Matrix matrix, MatrixOf(columns, rows));
    const bst_ulong* shape = nullptr;
    bst_ulong dimensions = 0;
    const float* margins = nullptr;
    RETURN_IF_ERROR(Check(XGBoosterPredictFromDMatrix(
        booster_.get(), matrix.get(),
        R"({"type":1,"training":false,"iteration_begin":0,"iteration_end":0,"strict_shape":false})",
        &shape, &dimensions, &margins)));
    return ProbabilitiesOfMargins({margins, rows.size() * (classes_ == 2 ? 1 : classes_)},
                                  classes_);
  }

  absl::Status Save(ByteWriter& out) const override {
    bst_ulong count = 0;
    const char** dumps = nullptr;
    RETURN_IF_ERROR(Check(XGBoosterDumpModelEx(booster_.get(), "", 0, "text", &count, &dumps)));
    std::vector<BoostedTree> trees(count);
    for (size_t i = 0; i < count; ++i) {
      ASSIGN_OR_RETURN(trees[i], ParseDump(dumps[i]));
    }
    out.Write(trees);
    return absl::OkStatus();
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
        {"base_score", absl::StrCat(kBaseScore)},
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
      .load = LoadBoostedTrees,
      .seconds_per_fold =
          [](const Settings& settings, const TableShape& shape) {
            const double cells = static_cast<double>(shape.distinct_rows) * shape.columns;
            return settings.at("rounds") * (3e-5 + 4e-9 * cells * settings.at("depth"));
          },
  };
}

}  // namespace faultgrid
