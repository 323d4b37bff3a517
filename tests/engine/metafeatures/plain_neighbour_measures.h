#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "engine/data/dataset.h"

namespace faultgrid {

// n1, n2, n3 and t1 of a complete numeric table, straight from their definitions and the distances
// between all rows. Values and ranges must be such that equal distances come out exactly equal.
class PlainNeighbourMeasures {
 public:
  explicit PlainNeighbourMeasures(const Dataset& data)
      : rows_(data.AllRows()),
        labels_(data.labels()),
        distances_(data.rows(), std::vector<double>(data.rows())) {
    for (const Column& column : data.columns()) {
      const auto [low, high] = std::ranges::minmax(column.values);
      for (const Row a : rows_) {
        for (const Row b : rows_) {
          const double difference = (column.values[a] - column.values[b]) / (high - low);
          distances_[a][b] += difference * difference;
        }
      }
    }
    for (std::vector<double>& from_row : distances_) {
      for (double& distance : from_row) distance = std::sqrt(distance);
    }
  }

  // By Prim's algorithm.
  double N1() const {
    using Link = std::tuple<double, Row, Row>;
    std::map<Row, Link> outside;
    for (const Row row : rows_) outside[row] = {distances_[0][row], 0, row};
    std::set<Row> boundary;
    while (!outside.empty()) {
      const auto [joined, link] =
          *std::ranges::min_element(outside, {}, [](const auto& entry) { return entry.second; });
      outside.erase(joined);
      const auto [length, a, b] = link;
      if (labels_[a] != labels_[b]) boundary.insert({a, b});
      for (auto& [row, best] : outside) {
        best =
            std::min(best, {distances_[joined][row], std::min(joined, row), std::max(joined, row)});
      }
    }
    return Share(boundary.size());
  }

  double N2() const {
    double to_allies = 0;
    double to_enemies = 0;
    for (const Row row : rows_) {
      to_allies += Nearest(row, labels_[row]).first;
      to_enemies += Nearest(row, 1 - labels_[row]).first;
    }
    return to_allies / to_enemies;
  }

  double N3() const {
    return Share(std::ranges::count_if(rows_, [&](Row row) {
      return Nearest(row, 1 - labels_[row]) < Nearest(row, labels_[row]);
    }));
  }

  double T1() const {
    std::vector<double> orders;
    double step = HUGE_VAL;
    for (const Row row : rows_) {
      orders.push_back(Nearest(row, 1 - labels_[row]).first);
      if (orders.back() > 0) step = std::min(step, 0.55 * orders.back());
    }
    for (double& order : orders) order = order > 0 ? std::floor(order / step) - 1 : 0;

    std::vector<Row> highest_first = rows_;
    std::ranges::sort(highest_first, std::greater(), [&](Row row) { return orders[row]; });
    std::set<Row> absorbed;
    for (const Row a : highest_first) {
      if (absorbed.contains(a)) continue;
      for (const Row b : rows_) {
        if (labels_[a] == labels_[b] && distances_[a][b] < (orders[a] - orders[b]) * step) {
          absorbed.insert(b);
        }
      }
    }
    return Share(rows_.size() - absorbed.size());
  }

 private:
  double Share(size_t rows) const { return static_cast<double>(rows) / rows_.size(); }

  std::pair<double, Row> Nearest(Row from, int label) const {
    std::pair<double, Row> nearest = {HUGE_VAL, 0};
    for (const Row row : rows_) {
      if (row == from || labels_[row] != label) continue;
      nearest = std::min(nearest, {distances_[from][row], row});
    }
    return nearest;
  }

  std::vector<Row> rows_;
  std::span<const int> labels_;
  std::vector<std::vector<double>> distances_;
};

}  // namespace faultgrid
