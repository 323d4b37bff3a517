#include "engine/numeric/point_index.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace faultgrid {
namespace {

constexpr float kHidden = -std::numeric_limits<float>::infinity();
constexpr double kFloatError = std::numeric_limits<float>::epsilon();

size_t BlocksFor(size_t members) { return (members + kBlockSize - 1) / kBlockSize; }

std::vector<uint32_t> FirstNumbers(size_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

float Coordinate(double value) { return std::isnan(value) ? 0.5F : static_cast<float>(value); }

// Puts points in the order of a k-d tree's leaves, so that each block of each level is compact.
class Arranger {
 public:
  explicit Arranger(const Matrix& points)
      : points_(points), sums_(points.columns()), squares_(points.columns()) {}

  std::vector<uint32_t> Order(std::span<const uint32_t> chosen) {
    std::vector<Entry> entries(chosen.size());
    for (size_t i = 0; i < chosen.size(); ++i) entries[i].point = chosen[i];
    Arrange(entries);
    std::vector<uint32_t> order(entries.size());
    std::ranges::transform(entries, order.begin(), &Entry::point);
    return order;
  }

 private:
  struct Entry {
    float key;
    uint32_t point;
  };

  // The dimension with the largest variance in a small sample.
  size_t WidestDimension(std::span<const Entry> entries) {
    constexpr size_t kSample = 32;
    std::ranges::fill(sums_, 0);
    std::ranges::fill(squares_, 0);
    const std::span<const double> origin = points_[entries.back().point];
    for (size_t i = 0; i < kSample; ++i) {
      const std::span<const double> point = points_[entries[i * entries.size() / kSample].point];
      for (size_t j = 0; j < point.size(); ++j) {
        const double offset = point[j] - origin[j];
        sums_[j] += offset;
        squares_[j] += offset * offset;
      }
    }
    size_t widest = 0;
    double largest = 0;
    for (size_t j = 0; j < sums_.size(); ++j) {
      const double spread = squares_[j] - sums_[j] * sums_[j] / kSample;
      if (spread > largest) {  // Never true of a NaN.
        largest = spread;
        widest = j;
      }
    }
    return widest;
  }

  // Cuts at the block boundary nearest the mean, which sets the long tail of a metric apart sooner
  // than the median would.
  void Arrange(std::span<Entry> entries) {
    if (entries.size() <= kBlockSize) return;
    const size_t dimension = WidestDimension(entries);
    double sum = 0;
    for (Entry& entry : entries) sum += entry.key = Coordinate(points_[entry.point][dimension]);
    const auto mean = static_cast<float>(sum / static_cast<double>(entries.size()));
    const size_t below = std::ranges::count_if(entries, [&](Entry e) { return e.key < mean; });

    size_t unit = kBlockSize;
    while (unit * kBlockSize < entries.size()) unit *= kBlockSize;
    const size_t cut =
        unit * std::clamp<size_t>((below + unit / 2) / unit, 1, (entries.size() - 1) / unit);
    std::ranges::nth_element(entries, entries.begin() + cut, {}, &Entry::key);
    Arrange(entries.first(cut));
    Arrange(entries.subspan(cut));
  }

  const Matrix& points_;
  std::vector<double> sums_;
  std::vector<double> squares_;
};

}  // namespace

double DistanceFromSquare(double square) {
  constexpr uint64_t kLastBitKept = uint64_t{1} << 22;
  const auto bits = std::bit_cast<uint64_t>(std::sqrt(square));
  return std::bit_cast<double>((bits + kLastBitKept / 2) & ~(kLastBitKept - 1));
}

PointIndex::Level::Level(size_t members, size_t dimensions, bool boxes)
    : low(BlocksFor(members) * dimensions),
      high(boxes ? low.size() : 0),
      radii(BlocksFor(members)) {
  const size_t in_last_block = members - (radii.size() - 1) * kBlockSize;
  std::ranges::fill(std::span(radii.back().of).subspan(in_last_block), kHidden);
}

PointIndex::PointIndex(const Matrix& points, std::span<const uint32_t> chosen)
    : dimensions_(points.columns()),
      relative_error_(kFloatError * static_cast<double>(dimensions_ + 8)),
      absolute_error_(static_cast<float>(4 * kFloatError * std::sqrt(dimensions_))),
      point_at_(Arranger(points).Order(chosen)),
      place_of_(points.rows()) {
  Level& lowest = levels_.emplace_back(chosen.size(), dimensions_, /*boxes=*/false);
  for (uint32_t place = 0; place < chosen.size(); ++place) {
    place_of_[point_at_[place]] = place;
    const std::span<const double> point = points[point_at_[place]];
    BlockValues* block = &lowest.low[place / kBlockSize * dimensions_];
    for (size_t j = 0; j < dimensions_; ++j) block[j].of[place % kBlockSize] = Coordinate(point[j]);
  }
  for (size_t members = chosen.size(); members > kBlockSize; members = BlocksFor(members)) {
    levels_.push_back(Enclose(levels_.back(), members));
  }
}

PointIndex::PointIndex(const Matrix& points) : PointIndex(points, FirstNumbers(points.rows())) {}

PointIndex::Level PointIndex::Enclose(const Level& below, size_t members) const {
  const std::vector<BlockValues>& below_high = below.high.empty() ? below.low : below.high;
  Level level(BlocksFor(members), dimensions_, /*boxes=*/true);
  for (size_t box = 0; box < BlocksFor(members); ++box) {
    const size_t inside = std::min(kBlockSize, members - box * kBlockSize);
    for (size_t j = 0; j < dimensions_; ++j) {
      const size_t from = box * dimensions_ + j;
      const size_t to = box / kBlockSize * dimensions_ + j;
      level.low[to].of[box % kBlockSize] = std::ranges::min(std::span(below.low[from].of, inside));
      level.high[to].of[box % kBlockSize] =
          std::ranges::max(std::span(below_high[from].of, inside));
    }
  }
  return level;
}

float PointIndex::Widened(double length) const {
  return static_cast<float>(length * (1 + std::copysign(relative_error_, length)));
}

void PointIndex::SetRadius(uint32_t point, double radius) {
  size_t member = place_of_[point];
  float largest = Widened(radius);
  for (Level& level : levels_) {
    BlockValues& radii = level.radii[member / kBlockSize];
    if (radii.of[member % kBlockSize] == largest) return;
    radii.of[member % kBlockSize] = largest;
    largest = std::ranges::max(radii.of);
    member /= kBlockSize;
  }
}

void PointIndex::Search(const Probe& probe, double reach, Visitor visit) const {
  SearchBlock(probe, levels_.size() - 1, 0, Widened(reach), visit);
}

float PointIndex::SearchBlock(const Probe& probe, size_t level, size_t block, float reach,
                              Visitor visit) const {
  const Level& members = levels_[level];
  const BlockValues* low = &members.low[block * dimensions_];
  const BlockValues* high = level == 0 ? low : &members.high[block * dimensions_];
  BlockValues clearances;
  const size_t nearest = MeasureClearances(probe, low, high, members.radii[block], clearances);

  const auto in_reach = [&](size_t i) { return clearances.of[i] < reach + absolute_error_; };
  const auto enter = [&](size_t i) {
    const size_t member = block * kBlockSize + i;
    reach = level == 0 ? Widened(visit(point_at_[member]))
                       : SearchBlock(probe, level - 1, member, reach, visit);
  };
  if (!in_reach(nearest)) return reach;
  enter(nearest);
  for (size_t i = 0; i < kBlockSize; ++i) {
    if (i != nearest && in_reach(i)) enter(i);
  }
  return reach;
}

}  // namespace faultgrid
