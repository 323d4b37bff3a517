#include "engine/learners/blend/random_tree.h"

#include <algorithm>
#include <array>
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
      : codes_(codes), options_(options), random_(random), nodes_(nodes) {}

  void GrowRoot(std::span<Target> targets) {
    Total total;
    for (const Target& target : targets) {
      total.sum += target.sum;
      total.weight += target.weight;
    }
    spare_.resize(targets.size());
    nodes_.push_back({.value = static_cast<float>(options_.factor * Mean(total))});
    Grow(0, targets, total, 0);
  }

 private:
  float Mean(const Total& total) const { return total.sum / (total.weight + options_.ridge); }

  void Grow(uint32_t node, std::span<Target> targets, const Total& total, int depth) {
    if (depth == options_.depth || total.weight < options_.least_weight) return;
    if (targets.size() < options_.fewest_targets || total.sum == 0 || total.sum == total.weight)
      return;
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

  std::optional<Cut> BestCut(std::span<const Target> targets, const Total& total) {
    const std::span<const uint16_t> candidates = DrawCuts(targets);
    if (candidates.empty()) return std::nullopt;
    SumLowSides(codes_, targets, cuts_.data(), sums_.data(), weights_.data());
    uint16_t best = candidates.front();
    float best_gain = 0;
    for (const uint16_t feature : candidates) {
      const Total low = {sums_[feature], weights_[feature]};
      const Total high = total - low;
      const float gain = low.sum * Mean(low) + high.sum * Mean(high);
      best = gain > best_gain ? feature : best;
      best_gain = std::max(best_gain, gain);
    }
    return Cut{best, static_cast<uint8_t>(cuts_[best]), {sums_[best], weights_[best]}};
  }

  // Draws candidates among the features that vary here, and sets the cut of each.
  std::span<const uint16_t> DrawCuts(std::span<const Target> targets) {
    FindRanges(codes_, targets, least_.data(), most_.data());
    uint32_t varying = 0;
    for (size_t feature = 0; feature < features_.size(); ++feature) {
      features_[varying] = feature;
      varying += least_[feature] < most_[feature];
    }
    const size_t count = std::min<size_t>(varying, options_.candidates);
    for (size_t i = 0; i < count; ++i) {
      std::swap(features_[i], features_[i + random_.Below(varying - i)]);
      const uint16_t feature = features_[i];
      cuts_[feature] = least_[feature] + random_.Below(most_[feature] - least_[feature]);
    }
    return std::span(features_).first(count);
  }

  // Moves the rows on the low side to the front, and counts them.
  size_t Partition(std::span<Target> targets, Cut cut) {
    size_t lows = 0;
    size_t highs = 0;
    const uint8_t* const column = &codes_[0][cut.feature];
    const size_t width = codes_.width();
    for (const Target target : targets) {
      const bool is_low = column[target.row * width] <= cut.code;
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
  // Room for the node at hand.
  std::vector<Target> spare_;
  std::vector<uint16_t> features_ = std::vector<uint16_t>(codes_.width());
  std::vector<uint8_t> least_ = std::vector<uint8_t>(codes_.padded_width());
  std::vector<uint8_t> most_ = least_;
  std::vector<int32_t> cuts_ = std::vector<int32_t>(codes_.padded_width());
  std::vector<float> sums_ = std::vector<float>(codes_.padded_width());
  std::vector<float> weights_ = sums_;
};

RandomTree::RandomTree(const Codes& codes, std::span<Target> targets,
                       const RandomTreeOptions& options, Random& random) {
  Grower(codes, options, random, nodes_).GrowRoot(targets);
  nodes_.shrink_to_fit();
}

// Several rows descend in step and without branches, so that their loads overlap.
void RandomTree::AddValues(const Codes& codes, std::span<double> sums) const {
  constexpr size_t kTogether = 8;
  for (size_t first = 0; first < sums.size(); first += kTogether) {
    const size_t count = std::min(kTogether, sums.size() - first);
    std::array<std::span<const uint8_t>, kTogether> rows;
    for (size_t i = 0; i < kTogether; ++i) rows[i] = codes[first + std::min(i, count - 1)];
    std::array<uint32_t, kTogether> places{};
    for (uint32_t moving = nodes_.front().low; moving != 0;) {
      moving = 0;
      for (size_t i = 0; i < kTogether; ++i) {
        const Node& node = nodes_[places[i]];
        places[i] += (node.low != 0) * (node.Child(rows[i]) - places[i]);
        moving |= nodes_[places[i]].low;
      }
    }
    for (size_t i = 0; i < count; ++i) sums[first + i] += nodes_[places[i]].value;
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
    if (node.feature >= width) return false;
    if (node.low != 0 && (node.low <= i || node.low >= nodes_.size() - 1)) return false;
  }
  return !nodes_.empty();
}

}  // namespace faultgrid
