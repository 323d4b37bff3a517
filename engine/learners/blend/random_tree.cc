#include "engine/learners/blend/random_tree.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace faultgrid {
namespace {

struct Total {
  float sum = 0;
  float weight = 0;

  Total operator-(const Total& part) const { return {sum - part.sum, weight - part.weight}; }
};

struct Cut {
  uint16_t feature;
  uint8_t code;
  Total low;
};

}  // namespace

class RandomTree::Grower {
 public:
  Grower(const Codes& codes, const RandomTreeOptions& options, Random& random,
         std::vector<Node>& nodes)
      : codes_(codes), options_(options), random_(random), nodes_(nodes), features_(codes.width()) {
    std::iota(features_.begin(), features_.end(), 0);
  }

  void GrowRoot(std::span<Target> targets) {
    Total total;
    for (const Target& target : targets) {
      total.sum += target.sum;
      total.weight += target.weight;
    }
    spare_.resize(targets.size());
    column_.resize(targets.size());
    nodes_.push_back({.value = static_cast<float>(options_.factor * Mean(total))});
    Grow(0, targets, total, 0);
  }

 private:
  double Mean(const Total& total) const { return total.sum / (total.weight + options_.ridge); }

  void Grow(uint32_t node, std::span<Target> targets, const Total& total, int depth) {
    if (depth == options_.depth || total.weight < options_.least_weight) return;
    if (total.sum == 0 || total.sum == total.weight) return;
    const std::optional<Cut> cut = BestCut(targets, total);
    if (!cut) return;

    const auto low = static_cast<uint32_t>(nodes_.size());
    nodes_[node].low = low;
    nodes_[node].feature = cut->feature;
    nodes_[node].cut = cut->code;
    const double trust = options_.factor * total.weight / (total.weight + options_.shrinkage);
    for (const Total& side : {cut->low, total - cut->low}) {
      const double value = nodes_[node].value + trust * (Mean(side) - Mean(total));
      nodes_.push_back({.value = static_cast<float>(value)});
    }
    if (depth + 1 == options_.depth) return;
    const size_t lows = Partition(targets, *cut);
    Grow(low, targets.first(lows), cut->low, depth + 1);
    Grow(low + 1, targets.subspan(lows), total - cut->low, depth + 1);
  }

  // Features that do not vary here do not count as candidates.
  std::optional<Cut> BestCut(std::span<const Target> targets, const Total& total) {
    std::optional<Cut> best;
    double best_gain = -1;
    for (size_t drawn = 0, tried = 0; drawn < features_.size() && tried < options_.candidates;
         ++drawn) {
      std::swap(features_[drawn], features_[drawn + random_.Below(features_.size() - drawn)]);
      const std::optional<Cut> cut = DrawCut(targets, features_[drawn]);
      if (!cut) continue;
      ++tried;
      const Total high = total - cut->low;
      const double gain = cut->low.sum * Mean(cut->low) + high.sum * Mean(high);
      if (gain > best_gain) {
        best = cut;
        best_gain = gain;
      }
    }
    return best;
  }

  std::optional<Cut> DrawCut(std::span<const Target> targets, uint16_t feature) {
    const std::span<uint8_t> column(column_.data(), targets.size());
    const uint8_t* const codes = &codes_[0][feature];
    const size_t width = codes_.width();
    uint8_t least = UINT8_MAX;
    uint8_t most = 0;
    for (size_t i = 0; i < column.size(); ++i) {
      const uint8_t code = column[i] = codes[targets[i].row * width];
      least = std::min(least, code);
      most = std::max(most, code);
    }
    if (least == most) return std::nullopt;

    const auto cut = static_cast<uint8_t>(least + random_.Below(most - least));
    Total low;
    for (size_t i = 0; i < column.size(); ++i) {
      // A table and not a branch, which would be mispredicted half of the time.
      static constexpr float kShare[] = {0, 1};
      low.sum += kShare[column[i] <= cut] * targets[i].sum;
      low.weight += kShare[column[i] <= cut] * targets[i].weight;
    }
    return Cut{feature, cut, low};
  }

  // Moves the rows on the low side to the front, and counts them.
  size_t Partition(std::span<Target> targets, const Cut& cut) {
    size_t lows = 0;
    size_t highs = 0;
    for (const Target target : targets) {
      const bool is_low = codes_[target.row][cut.feature] <= cut.code;
      targets[lows] = spare_[highs] = target;
      lows += is_low;
      highs += !is_low;
    }
    std::copy_n(spare_.begin(), highs, targets.begin() + lows);
    return lows;
  }

  const Codes& codes_;
  const RandomTreeOptions& options_;
  Random& random_;
  std::vector<Node>& nodes_;
  std::vector<uint16_t> features_;
  std::vector<Target> spare_;
  std::vector<uint8_t> column_;
};

RandomTree::RandomTree(const Codes& codes, std::span<Target> targets,
                       const RandomTreeOptions& options, Random& random) {
  Grower(codes, options, random, nodes_).GrowRoot(targets);
  nodes_.shrink_to_fit();
}

void RandomTree::AddValues(const Codes& codes, std::span<double> sums) const {
  for (size_t i = 0; i < sums.size(); ++i) {
    const Node* node = nodes_.data();
    while (node->low != 0) node = &nodes_[node->Child(codes[i])];
    sums[i] += node->value;
  }
}

void RandomTree::AddContributions(std::span<const uint8_t> row, std::span<double> features) const {
  for (const Node* node = nodes_.data(); node->low != 0;) {
    const Node* child = &nodes_[node->Child(row)];
    features[node->feature] += child->value - node->value;
    node = child;
  }
}

bool RandomTree::Fits(size_t width) const {
  for (size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    if (node.low == 0) continue;
    if (node.low <= i || node.low >= nodes_.size() - 1 || node.feature >= width) return false;
  }
  return !nodes_.empty();
}

}  // namespace faultgrid
