#include "engine/learners/nearest_neighbours.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "engine/numeric/matrix.h"
#include "engine/numeric/point_index.h"

namespace faultgrid {
namespace {

// Maps a column's values to [0, 1].
struct Range {
  double min = kInfinity;
  double max = -kInfinity;
  bool nominal = false;

  // A missing value changes nothing.
  Range With(double value) const { return {std::min(min, value), std::max(max, value), nominal}; }

  // A range without width maps to 0, and a missing value stays missing. Halving avoids overflow.
  double Scaled(double value) const {
    const double half_width = max / 2 - min / 2;
    return half_width > 0 ? (value / 2 - min / 2) / half_width : value * 0;
  }

  static auto Fields(auto& self) { return std::tie(self.min, self.max, self.nominal); }
};

// What training keeps: the distinct rows, scaled.
struct Examples {
  std::vector<Range> ranges;
  Matrix points;
  // Per point.
  std::vector<int> labels;
  std::vector<uint32_t> counts;

  static auto Fields(auto& self) {
    return std::tie(self.ranges, self.points, self.labels, self.counts);
  }
};

// Whether examples that were read from bytes are safe to index and to search.
bool AreSound(const Examples& examples, size_t columns, int classes) {
  const size_t count = examples.labels.size();
  if (count == 0 || examples.counts.size() != count || examples.ranges.size() != columns ||
      !examples.points.HasShape(count, columns)) {
    return false;
  }
  for (size_t i = 0; i < count; ++i) {
    if (examples.labels[i] < 0 || examples.labels[i] >= classes ||
        std::ranges::any_of(examples.points[i], [](double x) { return x < 0 || x > 1; })) {
      return false;
    }
  }
  return std::ranges::all_of(examples.ranges, [](const Range& range) {
    return range.min > range.max || (std::isfinite(range.min) && std::isfinite(range.max));
  });
}

Examples Gather(const Dataset& data, std::span<const Row> rows) {
  const std::vector<CountedRow> merged = MergeRepeats(data, rows);
  const std::span<const Column> columns = data.columns();
  Examples examples{.points = Matrix(merged.size(), columns.size())};
  for (const Column& column : columns) {
    Range range{.nominal = column.nominal()};
    for (const CountedRow& example : merged) range = range.With(column.values[example.row]);
    examples.ranges.push_back(range);
  }
  for (size_t i = 0; i < merged.size(); ++i) {
    for (size_t j = 0; j < columns.size(); ++j) {
      examples.points[i][j] = examples.ranges[j].Scaled(columns[j].values[merged[i].row]);
    }
    examples.labels.push_back(data.labels()[merged[i].row]);
    examples.counts.push_back(merged[i].count);
  }
  return examples;
}

// A row to classify, on the training ranges widened to take it in.
class Query {
 public:
  explicit Query(std::span<const Range> ranges)
      : ranges_(ranges), axes_(ranges.size()), probe_(ranges.size()) {}

  void MoveTo(std::span<const Column> columns, Row row) {
    for (size_t j = 0; j < axes_.size(); ++j) {
      const Range& trained = ranges_[j];
      const double value = columns[j].values[row];
      Axis& axis = axes_[j] = {.value = trained.Scaled(value)};
      if (trained.min <= trained.max && (value < trained.min || value > trained.max)) {
        const Range widened = trained.With(value);
        axis.value = widened.Scaled(value);
        axis.shift = widened.Scaled(trained.min);
        axis.stretch = widened.Scaled(trained.max) - axis.shift;
      }
      probe_.position[j] = static_cast<float>(IsMissing(value) ? 0.5 : axis.value - axis.shift);
      probe_.stretch[j] = static_cast<float>(axis.stretch);
    }
  }

  // Never further from a point than DistanceTo says: categories lie within 1 of each other, and a
  // missing value sits in the middle of its range.
  const Probe& probe() const { return probe_; }

  double DistanceTo(std::span<const double> point) const {
    double square = 0;
    for (size_t j = 0; j < axes_.size(); ++j) {
      const Axis& axis = axes_[j];
      const double difference =
          Difference(axis.value, axis.shift + axis.stretch * point[j], ranges_[j].nominal);
      square += difference * difference;
    }
    return DistanceFromSquare(square);
  }

 private:
  // On the widened range the query is at `value`, and a stored x at shift + stretch * x.
  struct Axis {
    double value = 0;
    double shift = 0;
    double stretch = 1;
  };

  // A missing value is as far away as it could be.
  static double Difference(double a, double b, bool nominal) {
    if (nominal) return a == b ? 0 : 1;
    if (!IsMissing(a - b)) return a - b;
    const double known = IsMissing(a) ? b : a;
    return IsMissing(known) ? 1 : std::max(known, 1 - known);
  }

  std::span<const Range> ranges_;
  std::vector<Axis> axes_;
  Probe probe_;
};

// The k nearest rows so far, and all that tie with the k-th.
class Voters {
 public:
  struct Voter {
    double distance;
    int label;
    uint32_t count;
  };

  explicit Voters(size_t k) : k_(k) {}

  void Clear() { voters_.clear(); }

  // Returns the distance beyond which a row no longer gets in.
  double Offer(const Voter& voter) {
    voters_.insert(After(voter.distance), voter);
    size_t rows = 0;
    for (const auto [distance, label, count] : voters_) {
      rows += count;
      if (rows < k_) continue;
      voters_.erase(After(distance), voters_.end());
      return distance;
    }
    return kInfinity;
  }

  // Every class starts with `head_start` votes.
  void Vote(double head_start, std::span<double> probabilities) const {
    size_t rows = 0;
    for (const Voter& voter : voters_) {
      probabilities[voter.label] += voter.count;
      rows += voter.count;
    }
    const double total = rows + head_start * probabilities.size();
    for (double& votes : probabilities) votes = (votes + head_start) / total;
  }

 private:
  std::vector<Voter>::iterator After(double distance) {
    return std::ranges::upper_bound(voters_, distance, {}, &Voter::distance);
  }

  size_t k_;
  // Nearest first.
  std::vector<Voter> voters_;
};

class NeighboursModel : public Model {
 public:
  NeighboursModel(Examples examples, int classes, size_t k)
      : k_(k),
        classes_(classes),
        head_start_(1 / std::accumulate(examples.counts.begin(), examples.counts.end(), 0.0)),
        examples_(std::move(examples)),
        index_(examples_.points) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    Probabilities probabilities(rows.size(), classes_);
    Query query(examples_.ranges);
    Voters voters(k_);
    for (size_t i = 0; i < rows.size(); ++i) {
      query.MoveTo(columns, rows[i]);
      voters.Clear();
      index_.Search(query.probe(), kInfinity, [&](uint32_t point) {
        return voters.Offer({.distance = query.DistanceTo(examples_.points[point]),
                             .label = examples_.labels[point],
                             .count = examples_.counts[point]});
      });
      voters.Vote(head_start_, probabilities[i]);
    }
    return probabilities;
  }

  absl::Status Save(ByteWriter& out) const override {
    out.Write(k_, examples_);
    return absl::OkStatus();
  }

 private:
  size_t k_;
  int classes_;
  double head_start_;
  Examples examples_;
  PointIndex index_;
};

absl::StatusOr<std::unique_ptr<Model>> Load(ByteReader& in, std::span<const Column> columns,
                                            int classes) {
  size_t k = 0;
  Examples examples;
  in.Read(k, examples);
  if (!in.Expect(AreSound(examples, columns.size(), classes))) return in.status();
  return std::make_unique<NeighboursModel>(std::move(examples), classes, k);
}

class NearestNeighbours : public Learner {
 public:
  explicit NearestNeighbours(const Settings& settings)
      : k_(static_cast<size_t>(settings.at("k"))) {}

  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t /*seed*/) const override {
    return std::make_unique<NeighboursModel>(Gather(data, rows), data.classes(), k_);
  }

 private:
  size_t k_;
};

double SecondsPerFold(const Settings& settings, const TableShape& shape) {
  const auto cells = static_cast<double>(shape.distinct_rows * shape.columns);
  const auto queries = static_cast<double>(shape.rows) / 10;
  return 6e-9 * cells + queries * (2e-9 * std::sqrt(cells) + 2e-7 * settings.at("k"));
}

}  // namespace

LearnerKind NearestNeighboursKind() {
  return {.name = "knn",
          .title = "k nearest neighbours",
          .version = "1",
          .parameters = {{.name = "k",
                          .meaning = "neighbours that vote",
                          .default_value = 1,
                          .min = 1,
                          .max = 1000,
                          .whole = true}},
          .make = [](const Settings& settings) -> std::unique_ptr<Learner> {
            return std::make_unique<NearestNeighbours>(settings);
          },
          .load = Load,
          .seconds_per_fold = SecondsPerFold};
}

}  // namespace faultgrid
