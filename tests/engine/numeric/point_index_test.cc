#include "engine/numeric/point_index.h"

#include <cmath>
#include <vector>

#include "base/random.h"
#include "tests/support/vector_targets.h"

namespace faultgrid {
namespace {

TEST(PointIndex, VisitsWhatIsWithinReachOnceAndNothingFarOff) {
  Random random(1);
  // The sizes fill a block, overflow it, and need three levels.
  for (const size_t size : {1, 32, 33, 1100}) {
    Matrix points(size, 2);
    for (size_t i = 0; i < size; ++i) points[i][0] = random.Uniform();
    for (size_t i = 0; i < size; ++i) points[i][1] = std::pow(random.Uniform(), 4);
    PointIndex index(points);
    std::vector<double> radii(size);
    for (uint32_t i = 0; i < size; ++i) {
      radii[i] = i % 7 == 6 ? -kInfinity : 0.2 * random.Uniform() - 0.1;
      index.SetRadius(i, radii[i]);
    }
    Probe probe(2);
    probe.position = {0.25, -0.125};
    probe.stretch = {1, 0.5};
    const auto clearance = [&](size_t i) {
      return std::hypot(0.25 - points[i][0], -0.125 - 0.5 * points[i][1]) - radii[i];
    };

    OnEachVectorTarget([&] {
      // A reach that just touches a point is where single precision could lose it.
      for (size_t touched = 0; touched < size; touched += 7) {
        const double reach = clearance(touched);
        std::vector<int> visits(size);
        index.Search(probe, reach, [&](uint32_t point) {
          ++visits[point];
          return reach;
        });
        for (size_t i = 0; i < size; ++i) {
          if (clearance(i) > reach && clearance(i) < reach + 1e-5) continue;
          ASSERT_EQ(visits[i], clearance(i) <= reach ? 1 : 0);
        }
      }
    });
  }
}

}  // namespace
}  // namespace faultgrid
