#include "coordinator/plans/selection/figures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "engine/selection/study.h"
#include "engine/statistics/friedman.h"
#include "engine/statistics/ranks.h"

namespace faultgrid {
namespace {

using Rows = google::protobuf::RepeatedPtrField<v1::StudyRow>;

struct RankMeasure {
  bool is_ndcg;
  // A place in kCutoffs.
  int cutoff;

  std::string Name() const { return absl::StrCat(is_ndcg ? "ndcg@" : "recall@", kCutoffs[cutoff]); }
  double SumIn(const v1::RankSums& sums) const {
    const auto& values = is_ndcg ? sums.ndcg() : sums.recall();
    return cutoff < values.size() ? values[cutoff] : 0;
  }
};

// A method's results on the folds that have links to score.
struct Series {
  std::string method;
  std::vector<uint32_t> folds;
  std::vector<const v1::MethodScores*> scores;

  std::vector<double> ByFold(RankMeasure measure) const {
    std::vector<double> values;
    values.reserve(scores.size());
    for (const v1::MethodScores* one : scores)
      values.push_back(measure.SumIn(one->all()) / one->all().links());
    return values;
  }
};

std::vector<Series> ByMethod(const std::vector<FoldScores>& folds, uint32_t first, uint32_t last) {
  std::vector<Series> methods;
  for (const auto& [fold, scores] : folds) {
    if (fold < first || fold >= last) continue;
    for (const v1::MethodScores& one : scores.methods()) {
      auto series = std::ranges::find(methods, one.method(), &Series::method);
      if (series == methods.end()) series = methods.insert(series, {one.method()});
      series->folds.push_back(fold);
      series->scores.push_back(&one);
    }
  }
  return methods;
}

void AddRow(const FigureHeading& heading, const std::string& method, const std::string& measure,
            double value, Rows& rows) {
  v1::StudyRow& row = *rows.Add();
  row.set_set(heading.set);
  row.set_protocol(heading.protocol);
  row.set_method(method);
  row.set_measure(measure);
  row.set_value(value);
}

void AddPooled(const FigureHeading& heading, const std::vector<Series>& methods, Rows& rows) {
  constexpr RankMeasure kPooled[] = {{false, 0}, {false, 1}, {false, 4}, {true, 0}};
  for (const Series& series : methods) {
    for (const bool cold : {false, true}) {
      const auto total = [&](auto value_of) {
        double sum = 0;
        for (const v1::MethodScores* one : series.scores)
          sum += value_of(cold ? one->cold() : one->all());
        return sum;
      };
      const std::string prefix = cold ? "cold_" : "";
      const double links = total([](const v1::RankSums& sums) { return sums.links(); });
      AddRow(heading, series.method, prefix + "links", links, rows);
      for (const RankMeasure measure : kPooled) {
        if (links == 0 || (cold && measure.is_ndcg)) continue;
        const double sum = total([&](const v1::RankSums& sums) { return measure.SumIn(sums); });
        AddRow(heading, series.method, prefix + measure.Name(), sum / links, rows);
      }
    }
  }
}

FigureHeading HeadingOfFold(const FigureHeading& heading, uint32_t fold) {
  return {absl::StrCat(heading.set, ":fold-", fold + 1), heading.protocol};
}

std::vector<RankMeasure> PaperMeasures() {
  std::vector<RankMeasure> measures;
  for (const bool is_ndcg : {false, true}) {
    for (int cutoff = 0; cutoff < std::ssize(kCutoffs); ++cutoff)
      measures.push_back({is_ndcg, cutoff});
  }
  return measures;
}

// The folds are the blocks.
void AddComparison(const FigureHeading& heading, const std::vector<std::string>& names,
                   const std::vector<Series>& methods, Rows& rows) {
  std::vector<const Series*> rivals;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(methods, name, &Series::method);
    if (found == methods.end() || found->folds.size() < 2 || found->folds != methods[0].folds)
      return;
    rivals.push_back(&*found);
  }
  for (const RankMeasure measure : PaperMeasures()) {
    std::vector<std::vector<double>> ranks(rivals[0]->folds.size());
    for (const Series* rival : rivals) {
      const std::vector<double> values = rival->ByFold(measure);
      for (size_t fold = 0; fold < values.size(); ++fold) ranks[fold].push_back(values[fold]);
    }
    for (std::vector<double>& fold : ranks) fold = RanksFromBest(fold);
    const FriedmanResult result = Friedman(ranks);
    const std::string name = "rank_by_" + measure.Name();
    for (size_t i = 0; i < names.size(); ++i)
      AddRow(heading, names[i], name, result.mean_ranks[i], rows);
    AddRow(heading, "friedman-p", name, result.p_value, rows);
    AddRow(heading, "nemenyi-cd", name, result.critical_difference, rows);
  }
}

}  // namespace

void AddPooledFigures(const FigureHeading& heading, const std::vector<FoldScores>& folds,
                      v1::StudyAnswer& answer) {
  AddPooled(heading, ByMethod(folds, 0, kLinkFolds), *answer.mutable_rows());
  AddPooled({heading.set, heading.protocol + ":last-5"},
            ByMethod(folds, kLinkFolds / 2, kLinkFolds), *answer.mutable_rows());
  for (uint32_t fold = 0; fold < kLinkFolds; ++fold) {
    AddPooled(HeadingOfFold(heading, fold), ByMethod(folds, fold, fold + 1),
              *answer.mutable_details());
  }
}

void AddPaperFigures(const FigureHeading& heading, const std::vector<FoldScores>& folds,
                     v1::StudyAnswer& answer) {
  Rows& rows = *answer.mutable_rows();
  const std::vector<Series> methods = ByMethod(folds, 0, kLinkFolds);
  for (const Series& series : methods) {
    for (const RankMeasure measure : PaperMeasures()) {
      const std::vector<double> values = series.ByFold(measure);
      const auto count = static_cast<double>(values.size());
      const double mean = std::reduce(values.begin(), values.end()) / count;
      double squares = 0;
      for (size_t i = 0; i < values.size(); ++i) {
        squares += std::pow(values[i] - mean, 2);
        AddRow(HeadingOfFold(heading, series.folds[i]), series.method, measure.Name(), values[i],
               *answer.mutable_details());
      }
      AddRow(heading, series.method, measure.Name(), mean, rows);
      AddRow({heading.set, heading.protocol + ":deviation"}, series.method, measure.Name(),
             std::sqrt(squares / std::max(count - 1, 1.0)), rows);
    }
  }

  constexpr BprStart kStart = BprStart::kEmbedding;
  constexpr ListKind kList = ListKind::kKnownFirst;
  std::vector<std::string> starts(kBprStartNames.size());
  std::vector<std::string> lists(kListNames.size());
  std::vector<std::string> epochs(kBprEpochs.size());
  for (size_t i = 0; i < kBprStartNames.size(); ++i) {
    starts[i] = PaperMethodName(static_cast<BprStart>(i), kList, kBprEpochs.back());
  }
  for (size_t i = 0; i < kListNames.size(); ++i) {
    lists[i] = PaperMethodName(kStart, static_cast<ListKind>(i), kBprEpochs.back());
  }
  for (size_t i = 0; i < epochs.size(); ++i) {
    epochs[i] = PaperMethodName(kStart, kList, kBprEpochs[i]);
  }
  AddComparison({heading.set, heading.protocol + ":starts"}, starts, methods, rows);
  AddComparison({heading.set, heading.protocol + ":lists"}, lists, methods, rows);
  AddComparison({heading.set, heading.protocol + ":epochs"}, epochs, methods, rows);
}

}  // namespace faultgrid
