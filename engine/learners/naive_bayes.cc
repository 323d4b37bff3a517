#include "engine/learners/naive_bayes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>
#include <variant>

#include "engine/numeric/matrix.h"

namespace faultgrid {
namespace {

// The width of a bin in a column that does not vary.
constexpr double kConstantWidth = 0.01;
// Keeps the squares of bin numbers finite.
constexpr double kFarthestBin = 1e100;
// In bins.
constexpr double kLeastDeviation = 1.0 / 6;
// No single value rules a class out.
constexpr double kLeastMass = 1e-75;
// Bounds the memory that a prediction takes.
constexpr size_t kMostSlots = 1 << 16;

// A normal distribution over bin numbers.
struct Normal {
  double mean = 0;
  double deviation = kLeastDeviation;

  double ShareBelow(double point) const {
    return std::erfc((mean - point) / (deviation * std::numbers::sqrt2)) / 2;
  }

  // Some eight deviations above the mean both shares round to 1, and the least mass applies. WEKA
  // ranks the largest modules by that rule, so the more exact tail is not used.
  double LogMass(double bin) const {
    return std::log(std::max(ShareBelow(bin + 0.5) - ShareBelow(bin - 0.5), kLeastMass));
  }

  static auto Fields(auto& self) { return std::tie(self.mean, self.deviation); }
};

// A numeric column. Its values are rounded into bins as wide as the mean gap between them.
struct NumericEvidence {
  double width = kConstantWidth;
  // The bins that the training values span.
  double first_bin = 0;
  size_t bins = 0;
  // Per class.
  std::vector<Normal> normals;

  double BinOf(double value) const {
    return std::rint(std::clamp(value / width, -kFarthestBin, kFarthestBin));
  }

  static auto Fields(auto& self) {
    return std::tie(self.width, self.first_bin, self.bins, self.normals);
  }
};

struct NominalEvidence {
  // Per category, then class.
  Matrix log_shares;

  static auto Fields(auto& self) { return std::tie(self.log_shares); }
};

void AddTo(std::span<double> sums, std::span<const double> terms) {
  for (size_t label = 0; label < sums.size(); ++label) sums[label] += terms[label];
}

void AddEvidence(const NominalEvidence& evidence, const Column& column, std::span<const Row> rows,
                 Probabilities& scores) {
  for (size_t i = 0; i < rows.size(); ++i) {
    const double value = column.values[rows[i]];
    if (!IsMissing(value)) AddTo(scores[i], evidence.log_shares[static_cast<size_t>(value)]);
  }
}

void AddEvidence(const NumericEvidence& evidence, const Column& column, std::span<const Row> rows,
                 Probabilities& scores) {
  // Metrics crowd into few bins, so each is worked out once. Bins out of range share a last slot.
  const size_t slots = std::min(evidence.bins, kMostSlots) + 1;
  std::vector<double> bin_in_slot(slots, kMissing);
  Matrix log_masses(slots, evidence.normals.size());
  const auto last_slot = static_cast<double>(slots - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    const double value = column.values[rows[i]];
    if (IsMissing(value)) continue;
    const double bin = evidence.BinOf(value);
    const auto slot =
        static_cast<uint32_t>(std::min(std::abs(bin - evidence.first_bin), last_slot));
    if (bin_in_slot[slot] != bin) {
      bin_in_slot[slot] = bin;
      std::ranges::transform(evidence.normals, log_masses[slot].begin(),
                             [&](const Normal& normal) { return normal.LogMass(bin); });
    }
    AddTo(scores[i], log_masses[slot]);
  }
}

struct NaiveBayesModel final : Model {
  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override {
    Probabilities scores(rows.size(), static_cast<int>(log_priors.size()));
    for (size_t j = 0; j < evidence.size(); ++j) {
      std::visit([&](const auto& kind) { AddEvidence(kind, columns[j], rows, scores); },
                 evidence[j]);
    }
    for (size_t i = 0; i < rows.size(); ++i) {
      AddTo(scores[i], log_priors);
      const double best = std::ranges::max(scores[i]);
      double total = 0;
      for (double& score : scores[i]) total += score = std::exp(score - best);
      for (double& score : scores[i]) score /= total;
    }
    return scores;
  }

  absl::Status Save(ByteWriter& out) const override {
    out.Write(log_priors);
    for (const auto& of_column : evidence) {
      std::visit([&](const auto& kind) { out.Write(kind); }, of_column);
    }
    return absl::OkStatus();
  }

  // Up to a constant.
  std::vector<double> log_priors;
  // Per column.
  std::vector<std::variant<NumericEvidence, NominalEvidence>> evidence;
};

absl::StatusOr<std::unique_ptr<Model>> Load(ByteReader& in, std::span<const Column> columns,
                                            int classes) {
  auto model = std::make_unique<NaiveBayesModel>();
  in.Read(model->log_priors);
  in.Expect(std::cmp_equal(model->log_priors.size(), classes));
  for (const Column& column : columns) {
    if (column.nominal()) {
      NominalEvidence nominal;
      in.Read(nominal);
      in.Expect(nominal.log_shares.HasShape(column.categories.size(), classes));
      model->evidence.emplace_back(std::move(nominal));
    } else {
      NumericEvidence numeric;
      in.Read(numeric);
      in.Expect(numeric.width > 0 && std::isfinite(numeric.first_bin) &&
                std::cmp_equal(numeric.normals.size(), classes));
      model->evidence.emplace_back(std::move(numeric));
    }
  }
  if (!in.ok()) return in.status();
  return model;
}

// How many training rows hold a value.
struct Tally {
  double value;
  uint32_t count;
};

// The values that `rows` hold, rising, without the missing ones.
std::vector<Tally> TallyValues(const RankedColumn& column, std::span<const Row> rows) {
  std::vector<uint32_t> counts(column.levels.size() + 1);
  for (const Row row : rows) ++counts[column.ranks[row]];
  std::vector<Tally> tallies(column.levels.size());
  size_t held = 0;
  for (size_t rank = 0; rank < column.levels.size(); ++rank) {
    tallies[held] = {.value = column.levels[rank], .count = counts[rank]};
    held += counts[rank] > 0;
  }
  tallies.resize(held);
  return tallies;
}

Normal FitNormal(const NumericEvidence& evidence, std::span<const Tally> tallies) {
  if (tallies.empty()) return {};
  // Sums taken from the first bin lose no digits to a large offset.
  const double origin = evidence.BinOf(tallies.front().value);
  double rows = 0;
  double sum = 0;
  double squares = 0;
  for (const auto [value, count] : tallies) {
    const double bin = evidence.BinOf(value) - origin;
    rows += count;
    sum += count * bin;
    squares += count * bin * bin;
  }
  const double mean = sum / rows;
  const double variance = std::max(squares / rows - mean * mean, kLeastDeviation * kLeastDeviation);
  return {.mean = origin + mean, .deviation = std::sqrt(variance)};
}

// Per class.
using ClassTallies = std::vector<std::vector<Tally>>;

NumericEvidence FitNumeric(const ClassTallies& of_class) {
  std::vector<Tally> all;
  for (const std::vector<Tally>& tallies : of_class) {
    std::vector<Tally> merged(all.size() + tallies.size());
    std::ranges::merge(all, tallies, merged.begin(), {}, &Tally::value, &Tally::value);
    all = std::move(merged);
  }
  double span = 0;
  size_t gaps = 0;
  for (size_t i = 1; i < all.size(); ++i) {
    span += all[i].value - all[i - 1].value;
    gaps += all[i].value != all[i - 1].value;
  }
  NumericEvidence evidence{.bins = gaps + 1};
  if (gaps > 0) {
    evidence.width = std::min(span, std::numeric_limits<double>::max()) / static_cast<double>(gaps);
  }
  if (!all.empty()) evidence.first_bin = evidence.BinOf(all.front().value);
  for (const std::vector<Tally>& tallies : of_class) {
    evidence.normals.push_back(FitNormal(evidence, tallies.empty() ? all : tallies));
  }
  return evidence;
}

NominalEvidence FitNominal(const ClassTallies& of_class, size_t categories) {
  Matrix log_shares(categories, of_class.size());
  for (size_t label = 0; label < of_class.size(); ++label) {
    std::vector<double> counts(categories, 1);
    for (const auto [value, count] : of_class[label]) counts[static_cast<size_t>(value)] += count;
    const double total = std::reduce(counts.begin(), counts.end());
    for (size_t category = 0; category < categories; ++category) {
      log_shares[category][label] = std::log(counts[category] / total);
    }
  }
  return {log_shares};
}

class NaiveBayes final : public Learner {
 public:
  absl::StatusOr<std::unique_ptr<Model>> Train(const Dataset& data, std::span<const Row> rows,
                                               uint64_t /*seed*/) const override {
    std::vector<std::vector<Row>> rows_of_class(data.classes());
    for (const Row row : rows) rows_of_class[data.labels()[row]].push_back(row);

    auto model = std::make_unique<NaiveBayesModel>();
    for (const std::vector<Row>& members : rows_of_class) {
      model->log_priors.push_back(std::log(members.size() + 1));
    }
    for (size_t j = 0; j < data.columns().size(); ++j) {
      ClassTallies of_class;
      for (const std::vector<Row>& members : rows_of_class) {
        of_class.push_back(TallyValues(data.ranked(j), members));
      }
      if (const Column& column = data.columns()[j]; column.nominal()) {
        model->evidence.emplace_back(FitNominal(of_class, column.categories.size()));
      } else {
        model->evidence.emplace_back(FitNumeric(of_class));
      }
    }
    return model;
  }
};

}  // namespace

LearnerKind NaiveBayesKind() {
  return {
      .name = "nb",
      .title = "Naive Bayes",
      .version = "1",
      .make = [](const Settings&) -> std::unique_ptr<Learner> {
        return std::make_unique<NaiveBayes>();
      },
      .load = Load,
      .seconds_per_fold =
          [](const Settings&, const TableShape& shape) {
            return 3e-9 * static_cast<double>((shape.rows + 200) * shape.columns);
          },
  };
}

}  // namespace faultgrid
