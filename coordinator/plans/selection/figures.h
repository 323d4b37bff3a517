#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "faultgrid/v1/selection.pb.h"
#include "faultgrid/v1/study.pb.h"

// From the folds of a study of test selection to its figures.

namespace faultgrid {

// How the methods did on one fold, which counts from 0.
struct FoldScores {
  uint32_t fold;
  v1::SelectionScores scores;
};

// What figures are filed under.
struct FigureHeading {
  std::string set;
  std::string protocol;
};

// Means over all links of the folds, and over those of the last five. The details have each fold.
void AddPooledFigures(const FigureHeading& heading, const std::vector<FoldScores>& folds,
                      v1::StudyAnswer& answer);

// The paper's table: each method's mean and deviation over the folds. Then the tests of Friedman
// and Nemenyi over the starts, the lists and the epochs, the other two as in its application.
void AddPaperFigures(const FigureHeading& heading, const std::vector<FoldScores>& folds,
                     v1::StudyAnswer& answer);

}  // namespace faultgrid
