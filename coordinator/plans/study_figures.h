#pragma once

#include <string>
#include <vector>

#include "faultgrid/v1/study.pb.h"

namespace faultgrid {

// Gathers the figures of a study's cases under one protocol, and their means.
class StudyFigures {
 public:
  // A table, or a pair of tables, and the sets whose means it counts in.
  struct Case {
    std::string name;
    std::vector<std::string> sets;
  };

  // `answer` must outlive it.
  StudyFigures(std::string protocol, v1::StudyAnswer& answer)
      : protocol_(std::move(protocol)), answer_(answer) {}

  // `weight` is how much the case counts in the means of this measure.
  void Add(const Case& one, const std::string& method, const std::string& measure, double value,
           double weight = 1);
  // Writes the means, in the order of their first figures, and each method's number of cases.
  void Finish();

 private:
  struct Mean {
    v1::StudyRow sum;
    double weight = 0;
    int count = 0;
  };

  const std::string protocol_;
  v1::StudyAnswer& answer_;
  std::vector<Mean> means_;
};

}  // namespace faultgrid
