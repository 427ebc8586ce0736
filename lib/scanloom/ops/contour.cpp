// A contour is the zero line of a signed distance, positive inside the fringe. The ground that the edges
// leave free is a rounded box (Inigo Quilez's distance function) whose sides swing, each corner is a quarter
// circle, and cellular noise (Steven Worley) adds tufts. Swings and fillets vanish on the tile's border and
// the tufts repeat with the tile, so the two tiles on either side of a border agree along it.

#include "scanloom/ops/contour.hpp"

#include <algorithm>
#include <cmath>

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

/// The distances to the west, north, east and south sides.
std::array<int, 4> side_distances(Point ground) {
  return {ground.x, ground.y, ground_unit - ground.x, ground_unit - ground.y};
}

int random_percent_of(Random& random, int value, int least, int most) {
  return value * random.between(least, most) / 100;
}

/// The percentages of a full swing, outwards, at three places along a side. The first shape, a headland with
/// a shoulder, is the one that bears repeating along a straight coast; variants break the run with the
/// others.
constexpr std::array<std::array<int, 3>, 4> swing_shapes{
    {{85, 25, 50}, {10, -70, -50}, {70, 125, 80}, {-30, 30, 80}}};

constexpr std::array<std::array<int, 3>, 4> balanced_swing_shapes{
    {{85, -20, -75}, {-60, -110, -60}, {60, 110, 60}, {-85, 20, 75}}};

Contour::Swing random_swing(Random& random, std::array<int, 3> shape, int headland, int bay) {
  std::array<int, 3> places{random_percent_of(random, ground_unit, 24, 34),
                            random_percent_of(random, ground_unit, 52, 60),
                            random_percent_of(random, ground_unit, 72, 80)};
  for (int& swing : shape)
    swing = random_percent_of(random, swing > 0 ? headland : bay, swing - 15, swing + 15);
  if (random.below(2) == 0) {
    std::ranges::reverse(shape);
    places = {ground_unit - places[2], ground_unit - places[1], ground_unit - places[0]};
  }
  return {{{0, 0}, {places[0], shape[0]}, {places[1], shape[1]}, {places[2], shape[2]}, {ground_unit, 0}}};
}

int swing_at(const Contour::Swing& swing, int place) {
  size_t next = 1;
  while (swing[next].x < place) ++next;
  const Point from = swing[next - 1];
  const Point to = swing[next];
  const int t = (place - from.x) * ground_unit / (to.x - from.x);
  const int eased = scaled_by_share(scaled_by_share(t, t), 3 * ground_unit - 2 * t);
  return from.y + scaled_by_share(to.y - from.y, (eased + t) / 2);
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
  // A fillet already takes up the room that a headland would.
  const bool bent = (fringes.edges & 5) != 0 && (fringes.edges & 10) != 0;
  const std::array<int, 3> shape = (style.balanced ? balanced_swing_shapes : swing_shapes)[variant % 4];
  for (int n = 0; n < 4; ++n) {
    swings_[n] = random_swing(random, shape, style.headland / (bent ? 3 : 1), style.bay / (bent ? 3 : 1));
    corner_bulges_[n] = random.between(-style.bay, style.headland) / 4 - style.chamfer;
  }
  if (!style.meander) return;
  for (int n = 0; n < 2; ++n) {
    swings_[n + 2] = swings_[n];
    for (Point& point : swings_[n + 2]) point.y = -point.y;
  }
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
