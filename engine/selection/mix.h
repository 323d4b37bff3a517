#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/selection/signals.h"

// How `auto` weighs its signals. A test's chance to be the relevant one is taken to grow with the
// exponential of their weighted sum.

namespace faultgrid {

struct Mix {
  std::array<float, Signal::kCount> weights;
  bool for_embeddings;
};

// What a catalog starts from.
Mix PriorMix(bool for_embeddings);

// Replays `links`, which are in the order of time, into `signals`. Each bug is measured just before
// its first link, as a new report would be. Returns the mix that ranks those bugs' tests best, held
// near the prior one as far as they leave a doubt.
Mix LearnMix(std::span<const TestLink> links, Signals& signals);

// Each test's weighted sum. Takes the prior mix if `mix` is for another kind of evidence.
std::vector<float> Combine(const TestEvidence& evidence, const Mix& mix);

// Turns weighted sums into chances that add up to 1.
void Softmax(std::span<float> scores);

}  // namespace faultgrid
