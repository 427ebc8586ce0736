#include "scanloom/ops/level/level_ways.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace scanloom {
namespace {

/// Either cell may be off the map.
void join_across_side(Grid<WayCell>& ways, const CellLattice& lattice, Point cell, int side) {
  const Point other = lattice.across_side(cell, side);
  if (ways.contains(cell)) ways[cell].sides |= 1 << side;
  if (ways.contains(other)) ways[other].sides |= 1 << (side + 2) % 4;
}

/// Bresenham's line in steps across sides, which keeps to the map where it has the choice. The cells after
/// `from` are added to `path`.
void draw_way_segment(Grid<WayCell>& ways, const CellLattice& lattice, Point from, Point to,
                      std::vector<Point>& path) {
  const Point steps = lattice.steps_between(from, to);
  const std::array<int, 2> sides{steps.x < 0 ? 0 : 2, steps.y < 0 ? 1 : 3};
  const std::array<int64_t, 2> total{std::abs(steps.x), std::abs(steps.y)};
  std::array<int64_t, 2> done{};
  for (Point cell = from; cell != to;) {
    size_t axis = (2 * done[0] + 1) * total[1] <= (2 * done[1] + 1) * total[0] ? 0 : 1;
    const bool leaves_map = !ways.contains(lattice.across_side(cell, sides[axis]));
    if (done[axis] == total[axis] || (leaves_map && done[1 - axis] < total[1 - axis] &&
                                      ways.contains(lattice.across_side(cell, sides[1 - axis])))) {
      axis = 1 - axis;
    }
    join_across_side(ways, lattice, cell, sides[axis]);
    cell = lattice.across_side(cell, sides[axis]);
    ++done[axis];
    path.push_back(cell);
  }
}

/// A point may lie one cell outside, so that a way can run off the map.
void check_way_points(const WayLine& line, Size map) {
  const Rect allowed{-1, -1, map.w + 2, map.h + 2};
  for (size_t n = 0; n < line.through.size(); ++n) {
    if (!allowed.contains(line.through[n]))
      check_on_map(line.through[n], map, fmt::format("{}.through[{}]", line.place, n));
  }
}

void draw_way_line(Grid<WayCell>& ways, const CellLattice& lattice, const WayLine& line,
                   LevelGround& ground) {
  check_way_points(line, ways.size());
  std::vector<Point> path;
  Point from = line.through[0];
  for (const Point to : line.through) {
    path = {from};
    draw_way_segment(ways, lattice, from, to, path);
    std::erase_if(path, [&](Point cell) { return !ways.contains(cell); });
    for (const Point cell : path) ways[cell].tileset = static_cast<int16_t>(line.tileset);
    ground.change(path, line.traits);
    from = to;
  }
}

void mark_way_cell(Grid<WayCell>& ways, const CellLattice& lattice, Point cell, int tileset) {
  ways[cell].tileset = static_cast<int16_t>(tileset);
  for (int side = 0; side < 4; ++side) {
    const Point other = lattice.across_side(cell, side);
    if (ways.contains(other) && ways[other].present()) join_across_side(ways, lattice, cell, side);
  }
}

}  // namespace

Grid<WayCell> connect_ways(WayKind kind, const Level& level, const LegendCells& cells,
                           const CellLattice& lattice, LevelGround& ground) {
  const auto marks = [kind](const LegendEntry& entry) { return entry.ways[static_cast<size_t>(kind)]; };
  const bool has_marks =
      std::ranges::any_of(level.legend, [&](const LegendEntry& e) { return marks(e).has_value(); });
  if (!has_marks && std::ranges::count(level.lines, kind, &WayLine::kind) == 0) return {};

  Grid<WayCell> ways(cells.size());
  for (const WayLine& line : level.lines) {
    if (line.kind == kind) draw_way_line(ways, lattice, line, ground);
  }
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x) {
      if (const auto tileset = marks(level.legend[cells[{x, y}]]))
        mark_way_cell(ways, lattice, {x, y}, *tileset);
    }
  }
  return ways;
}

}  // namespace scanloom
