#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/learners/learner.h"

namespace faultgrid {

// A decision tree as plain data. It has one form whichever learner grew it.
struct Tree {
  // What a node asks of a row's value. A row that lacks the value for kAtMost or kCategory visits
  // every child, in proportion to the children's shares.
  enum class Test : uint8_t {
    kLeaf,
    kAtMost,    // Two children: up to the threshold, and above it.
    kCategory,  // A child for each category of the column.
    kKnown,     // Two children: known, and missing.
  };

  struct Node {
    Test test = Test::kLeaf;
    uint32_t column = 0;
    double threshold = 0;
    // A leaf's first place in `scores`, or a test's first child. Children are adjacent.
    uint32_t first = 0;
    // This node's part of its parent's training weight.
    float share = 0;
  };

  // The root is first, and children come after their parent.
  std::vector<Node> nodes = {Node{}};
  // Runs of one score per class. Leaves may share a run.
  std::vector<double> scores;

  // Adds a run and returns its place.
  uint32_t AddScores(std::span<const double> run);
  // Makes `node` a test with new leaves as its children, and returns the first of them.
  uint32_t Fork(uint32_t node, Test test, uint32_t column, double threshold, size_t children);
};

// How sums of scores become probabilities.
enum class Link : uint8_t { kNormalize, kSoftmax };

// Sums, for some rows, the scores that trees give them. `columns` and `rows` must outlive it.
class ScoreSums {
 public:
  ScoreSums(std::span<const Column> columns, std::span<const Row> rows, int classes);

  void Add(const Tree& tree);
  Probabilities Finish(Link link) &&;

 private:
  // A row, or a part of one, on its way down a tree.
  struct Visit {
    uint32_t place;  // In `rows_`.
    uint32_t node;
    double weight;
  };

  std::span<const Column> columns_;
  std::span<const Row> rows_;
  Probabilities sums_;
  std::vector<Visit> level_;
  std::vector<Visit> next_level_;
};

// The model of every tree learner.
class TreeEnsemble : public Model {
 public:
  TreeEnsemble(std::vector<Tree> trees, int classes, Link link)
      : trees_(std::move(trees)), classes_(classes), link_(link) {}

  absl::StatusOr<Probabilities> Predict(std::span<const Column> columns,
                                        std::span<const Row> rows) const override;

  std::span<const Tree> trees() const { return trees_; }

 private:
  std::vector<Tree> trees_;
  int classes_;
  Link link_;
};

}  // namespace faultgrid
