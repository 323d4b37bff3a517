#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/data/dataset.h"
#include "engine/data/encoding.h"
#include "engine/numeric/matrix.h"

namespace faultgrid {

// Two layers of sigmoid units. Each unit is a row: a weight for each input, then a bias.
struct Network {
  Encoding encoding;
  Matrix hidden;
  // A unit per class. With two classes there is only the second's, as the first's is its mirror
  // image: opposite weights stay opposite in training.
  Matrix output;
};

struct Trainee {
  Network network;
  // The rows of each epoch, in order.
  std::vector<Row> rows;
};

struct Schedule {
  int epochs;
  double rate;
  // In [0, 1). Time and memory grow with 1 / (1 - momentum).
  double momentum;
};

// Enough networks to keep a core busy. More at once would only take more memory.
inline constexpr size_t kTraineesAtOnce = 12;

// Trains networks of one shape side by side, by gradient descent on squared error with an update
// after each row. Momentum runs out at the end of each epoch. No network affects another by a bit.
void Backpropagate(const Dataset& data, const Schedule& schedule, std::span<Trainee> trainees);

}  // namespace faultgrid
