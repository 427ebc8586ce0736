#pragma once

// Cells from a seed. Users keep what these make, so their results never change.

#include <optional>

#include "scanloom/base/random.hpp"
#include "scanloom/model/projection.hpp"
#include "scanloom/model/real_point.hpp"
#include "scanloom/ops/level/level_cells.hpp"

namespace scanloom {

struct LevelCells {
  LegendCells entries;
  /// Where a generator put them.
  std::optional<Point> start = {};
  std::optional<Point> goal = {};
};

LevelCells generate_cells(const Level& level, ProjectionKind projection);

/// What a generator digs.
struct DugFloor {
  /// All of it is joined by sides, and none lies on the border. Each wall is part of a block of 2 x 2, so
  /// that corner tiles can show it.
  Grid<uint8_t> floor;
  /// Where a start or a goal looks well. With none, anywhere does.
  std::vector<Point> spots = {};
};

DugFloor dig_caves(Size size, int scale, uint64_t seed);
DugFloor dig_rooms(Size size, int scale, uint64_t seed);

// What the generators share.

/// Smooth noise from -1 to 1, whose hills are about `scale` cells apart.
class SmoothNoise {
 public:
  SmoothNoise(Size size, double scale, uint64_t seed);
  [[nodiscard]] double at(Point cell) const;

 private:
  double scale_;
  Grid<RealPoint> slopes_;
};

/// Joins all the points of a grid to their neighbours as a maze does, and then a share `loops` of the other
/// pairs.
std::vector<std::pair<Point, Point>> maze_links(Size grid, double loops, Random& random);

/// Fills all floor but the largest part that is joined by sides.
void keep_largest_area(Grid<uint8_t>& floor);

}  // namespace scanloom
