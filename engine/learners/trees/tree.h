#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/learners/learner.h"

namespace faultgrid {

// A binary decision tree as plain data. It has one form whichever learner grew it. A category
// counts as its number, so a split with a branch for each becomes several tests.
struct Tree {
  // What sends a row to the left child.
  enum class Test : uint8_t {
    kLeaf,
    kAtMost,  // A value up to the threshold. A row that lacks the value is shared by both children.
    kKnown,   // Any value that is not missing.
  };

  struct Node {
    double threshold = 0;
    uint32_t column = 0;
    // A leaf's first place in `scores`, or a test's left child. The right child follows the left.
    uint32_t first = 0;
    // The part of the training weight that went left.
    float left_share = 0;
    Test test = Test::kLeaf;

    static auto Fields(auto& self) {
      return std::tie(self.threshold, self.column, self.first, self.left_share, self.test);
    }
  };

  // The root is first, and children come after their parent.
  std::vector<Node> nodes = {Node{}};
  // Runs of one score per class. Leaves may share a run.
  std::vector<double> scores;

  // Adds a run and returns its place.
  uint32_t AddScores(std::span<const double> run);
  // Makes `node` a test with two new leaves as its children, and returns the left one.
  uint32_t Fork(uint32_t node, Test test, uint32_t column, double threshold = 0);

  static auto Fields(auto& self) { return std::tie(self.nodes, self.scores); }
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

  void Descend(const Tree& tree);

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
  absl::Status Save(ByteWriter& out) const override;
  static absl::StatusOr<std::unique_ptr<Model>> Load(ByteReader& in,
                                                     std::span<const Column> columns, int classes);

  std::span<const Tree> trees() const { return trees_; }

 private:
  std::vector<Tree> trees_;
  int classes_;
  Link link_;
};

}  // namespace faultgrid
