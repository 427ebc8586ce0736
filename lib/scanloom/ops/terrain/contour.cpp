// A contour is the zero line of a signed distance, positive inside the fringe. The ground that the edges
// leave free is a rounded box (Inigo Quilez's distance function) whose sides swing, each corner is a quarter
// circle, and cellular noise (Steven Worley) adds tufts. Swings and fillets vanish on the tile's border and
// the tufts repeat with the tile, so the two tiles on either side of a border agree along it.

#include "scanloom/ops/terrain/contour.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "scanloom/base/random.hpp"

namespace scanloom {
namespace {

constexpr int far_outside = -2 * ground_unit;

int scaled_by_share(int value, int share) {
  return static_cast<int>(int64_t{value} * share / ground_unit);
}

/// Exact on every machine, since a square root is correctly rounded.
int ground_length(int x, int y) {
  return static_cast<int>(std::sqrt(static_cast<double>(int64_t{x} * x + int64_t{y} * y)));
}

int random_percent_of(Random& random, int value, int least, int most) {
  return value * random.between(least, most) / 100;
}

/// The inner control points of a swing, as percentages of a full one outwards.
using SwingShape = std::array<int, 5>;

/// The first, a broad headland, is the one that bears repeating along a straight coast. Variants break the
/// run with a cove, a cape and a slope. Deeper coves would leave the corners of cells standing out.
constexpr std::array<SwingShape, 4> coast_swing_shapes{
    {{40, 140, 60, 30, 10}, {10, 30, -40, -110, 0}, {40, 140, 190, 140, 40}, {0, -70, 80, 140, 40}}};

constexpr std::array<SwingShape, 4> balanced_swing_shapes{{{70, 190, 0, -190, -70},
                                                           {-30, -120, -150, -120, -30},
                                                           {30, 120, 150, 120, 30},
                                                           {-70, -190, 0, 190, 70}}};

/// These flare from both ends towards the fillet, so that a staircase of cells reads as one slope.
constexpr std::array<SwingShape, 4> bent_swing_shapes{
    {{60, 90, 40, 90, 60}, {20, 50, 20, 50, 20}, {80, 130, 70, 130, 80}, {80, 110, 40, 30, 20}}};

Contour::Swing random_swing(Random& random, SwingShape shape, int headland, int bay) {
  if (random.below(2) == 0) std::ranges::reverse(shape);
  Contour::Swing swing{};
  std::ranges::transform(shape, swing.begin() + 1, [&](int percent) {
    return random_percent_of(random, percent > 0 ? headland : bay, percent - 20, percent + 20);
  });
  return swing;
}

/// De Casteljau's algorithm.
int swing_at(Contour::Swing swing, int place) {
  for (size_t left = swing.size() - 1; left > 0; --left) {
    for (size_t n = 0; n < left; ++n) swing[n] += scaled_by_share(swing[n + 1] - swing[n], place);
  }
  return swing[0];
}

/// Domes around scattered points, from about -1/2 in the creases to 1/2 on top, in ground units.
int tuft_noise(Point ground, int count, uint64_t seed) {
  const Point at{ground.x * count, ground.y * count};
  int nearest = ground_unit;
  for (int y = at.y / ground_unit - 1; y <= at.y / ground_unit + 1; ++y) {
    for (int x = at.x / ground_unit - 1; x <= at.x / ground_unit + 1; ++x) {
      Random random(seed + static_cast<uint64_t>(floor_mod(y, count) * count + floor_mod(x, count)));
      const int dx = x * ground_unit + random_percent_of(random, ground_unit, 15, 85) - at.x;
      const int dy = y * ground_unit + random_percent_of(random, ground_unit, 15, 85) - at.y;
      nearest = std::min(nearest, 2 * (scaled_by_share(dx, dx) + scaled_by_share(dy, dy)));
    }
  }
  return ground_unit * 2 / 5 - nearest;
}

}  // namespace

Contour::Contour(const ContourStyle& style, Neighbours fringes, bool receding, int variant)
    : style_(style), fringes_(fringes), receding_(receding) {
  const int tile = ((variant * 2 + (receding ? 1 : 0)) * 16 + fringes.edges) * 16 + fringes.corners;
  Random random(Random(style.seed).next() + static_cast<uint64_t>(tile));
  const bool bent = (fringes.edges & 5) != 0 && (fringes.edges & 10) != 0;
  const auto& shapes = style.balanced ? balanced_swing_shapes : bent ? bent_swing_shapes : coast_swing_shapes;
  // Ground with fringes on three sides has little room left.
  const int shrink = std::popcount(static_cast<unsigned>(fringes.edges)) > 2 ? 3 : 1;
  // A headland belongs to the terrain, so a fringe that the terrain draws back from gives way to it.
  const bool inverted = receding && !bent && !style.balanced;
  const int headland = inverted ? -style.bay : style.headland / shrink;
  const int bay = inverted ? -style.headland : style.bay;
  for (int n = 0; n < 4; ++n) {
    swings_[n] = random_swing(random, shapes[variant % shapes.size()], headland, bay);
    corner_bulges_[n] = random.between(-style.bay, style.bay) / 6 - style.chamfer;
  }
  if (!style.meander) return;
  for (int n = 0; n < 2; ++n) std::ranges::transform(swings_[n], swings_[n + 2].begin(), std::negate());
}

int Contour::inside_edges(Point ground) const {
  const std::array<int, 4> distances = side_distances(ground);
  std::array<int, 2> inside{far_outside, far_outside};
  int radius = style_.fillet;
  for (int axis = 0; axis < 2; ++axis) {
    int free_ground = ground_unit;
    int sides = 0;
    for (const int n : {axis, axis + 2}) {
      if ((fringes_.edges >> n & 1) == 0) continue;
      const int depth = style_.depth + swing_at(swings_[n], axis == 0 ? ground.y : ground.x);
      inside[axis] = std::max(inside[axis], depth - distances[n]);
      free_ground -= depth;
      ++sides;
    }
    if (sides > 0) radius = std::clamp(free_ground / sides, 0, radius);
  }
  const int x = inside[0] + radius;
  const int y = inside[1] + radius;
  return (x > 0 && y > 0 ? ground_length(x, y) : std::max(x, y)) - radius;
}

int Contour::inside_corners(Point ground) const {
  const std::array<int, 4> distances = side_distances(ground);
  int inside = far_outside;
  for (int n = 0; n < 4; ++n) {
    if ((fringes_.corners >> n & 1) == 0) continue;
    const int64_t a = distances[n];
    const int64_t b = distances[(n + 1) % 4];
    const auto bulge = static_cast<int>(2 * a * b * corner_bulges_[n] / std::max<int64_t>(1, a * a + b * b));
    inside = std::max(inside, style_.depth + bulge - ground_length(distances[n], distances[(n + 1) % 4]));
  }
  return inside;
}

int Contour::distance_to_neighbours(Point ground) const {
  const std::array<int, 4> distances = side_distances(ground);
  int nearest = -far_outside;
  for (int n = 0; n < 4; ++n) {
    if ((fringes_.edges >> n & 1) != 0) nearest = std::min(nearest, distances[n]);
    if ((fringes_.corners >> n & 1) != 0)
      nearest = std::min(nearest, std::max(distances[n], distances[(n + 1) % 4]));
  }
  return nearest;
}

uint8_t Contour::coverage(Point ground) const {
  const int half_blur = style_.blur / 2;
  int inside = std::max(inside_edges(ground), inside_corners(ground));
  if (std::abs(inside) <= style_.tuft + half_blur) {
    const int tuft = scaled_by_share(style_.tuft, tuft_noise(ground, style_.tufts, style_.seed));
    inside += receding_ ? -tuft : tuft;
  }
  const int distance = distance_to_neighbours(ground);
  inside =
      std::max(std::min(inside, style_.most - half_blur - distance), style_.least + half_blur - distance);
  if (receding_) inside = -inside;
  if (half_blur == 0) return inside > 0 ? 255 : 0;
  return static_cast<uint8_t>(std::clamp((inside + half_blur) * 255 / (2 * half_blur), 0, 255));
}

}  // namespace scanloom
