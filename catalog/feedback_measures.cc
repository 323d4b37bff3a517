#include "catalog/feedback_measures.h"

#include <cmath>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace faultgrid {
namespace {

double Gain(size_t rank) { return rank <= 10 ? 1 / std::log2(rank + 1) : 0; }

}  // namespace

v1::FeedbackMeasures MeasureFeedback(std::span<const v1::Feedback> feedback) {
  using List = std::vector<std::string>;
  std::map<std::tuple<std::string, std::string, List>, std::set<std::string>> queries;
  for (const v1::Feedback& one : feedback) {
    if (one.shown().empty()) continue;
    auto& relevant = queries[{one.author(), one.bug(), {one.shown().begin(), one.shown().end()}}];
    relevant.insert(one.relevant().begin(), one.relevant().end());
    for (const std::string& test : one.irrelevant()) relevant.erase(test);
  }

  double hits = 0;
  double answerable = 0;
  double recall_at_10 = 0;
  double recall_at_20 = 0;
  double ndcg = 0;
  for (const auto& [query, relevant] : queries) {
    if (relevant.empty()) continue;
    ++answerable;
    double ideal = 0;
    for (size_t rank = 1; rank <= relevant.size(); ++rank) ideal += Gain(rank);
    const double share = 1 / static_cast<double>(relevant.size());
    bool hit = false;
    size_t rank = 0;
    for (const std::string& test : std::get<List>(query)) {
      ++rank;
      if (!relevant.contains(test)) continue;
      hit = true;
      recall_at_10 += rank <= 10 ? share : 0;
      recall_at_20 += rank <= 20 ? share : 0;
      ndcg += Gain(rank) / ideal;
    }
    hits += hit ? 1 : 0;
  }

  v1::FeedbackMeasures measures;
  measures.set_queries(queries.size());
  if (answerable == 0) return measures;
  measures.set_hit_share(hits / measures.queries());
  measures.set_recall_at_10(recall_at_10 / answerable);
  measures.set_recall_at_20(recall_at_20 / answerable);
  measures.set_ndcg_at_10(ndcg / answerable);
  return measures;
}

}  // namespace faultgrid
