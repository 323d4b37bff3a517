#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "engine/recommendation/meta_example.h"

namespace faultgrid {

// How alike tables are: the mean difference of their meta-features, each as a share of its range
// among the known tables.
class Similarity {
 public:
  struct Neighbour {
    size_t table;
    double distance;
  };

  // `known` must outlive it.
  explicit Similarity(std::span<const MetaExample> known);

  // Up to `count` known tables, the nearest first.
  std::vector<Neighbour> Nearest(const TableFeatures& features, size_t count) const;

  // Whether a table is further from all known ones than 95% of those are from the nearest table of
  // another family. False if there is only one family.
  bool IsUnlikeAll(const TableFeatures& features, std::span<const std::string> families) const;

 private:
  double Distance(const TableFeatures& a, const TableFeatures& b) const;

  std::span<const MetaExample> known_;
  std::vector<double> weights_;
};

}  // namespace faultgrid
