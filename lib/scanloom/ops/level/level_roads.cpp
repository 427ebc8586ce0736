#include "scanloom/ops/level/level_roads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "scanloom/ops/level/level_paths.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

/// Either cell may be off the map.
void join_across_side(Grid<RoadCell>& roads, const CellLattice& lattice, Point cell, int side) {
  const Point other = lattice.across_side(cell, side);
  if (roads.contains(cell)) roads[cell].sides |= 1 << side;
  if (roads.contains(other)) roads[other].sides |= 1 << (side + 2) % 4;
}

/// Bresenham's line in steps across sides, which keeps to the map where it has the choice. The cells after
/// `from` are added to `path`.
void draw_road_segment(Grid<RoadCell>& roads, const CellLattice& lattice, Point from, Point to,
                       std::vector<Point>& path) {
  const Point steps = lattice.steps_between(from, to);
  const std::array<int, 2> sides{steps.x < 0 ? 0 : 2, steps.y < 0 ? 1 : 3};
  const std::array<int64_t, 2> total{std::abs(steps.x), std::abs(steps.y)};
  std::array<int64_t, 2> done{};
  for (Point cell = from; cell != to;) {
    size_t axis = (2 * done[0] + 1) * total[1] <= (2 * done[1] + 1) * total[0] ? 0 : 1;
    const bool leaves_map = !roads.contains(lattice.across_side(cell, sides[axis]));
    if (done[axis] == total[axis] || (leaves_map && done[1 - axis] < total[1 - axis] &&
                                      roads.contains(lattice.across_side(cell, sides[1 - axis])))) {
      axis = 1 - axis;
    }
    join_across_side(roads, lattice, cell, sides[axis]);
    cell = lattice.across_side(cell, sides[axis]);
    ++done[axis];
    path.push_back(cell);
  }
}

/// A point may lie one cell outside, so that a road can run off the map.
void check_road_points(const RoadLine& line, Size map) {
  const Rect allowed{-1, -1, map.w + 2, map.h + 2};
  for (size_t n = 0; n < line.through.size(); ++n) {
    if (!allowed.contains(line.through[n]))
      check_on_map(line.through[n], map, fmt::format("{}.through[{}]", line.place, n));
  }
}

/// The cells after `from` on the cheapest way to `to`. Either may lie off the map, and a river's in solid
/// cells.
std::vector<Point> routed_cells(const RoadLine& line, Point from, Point to, const CellLattice& lattice,
                                const LevelGround& ground) {
  const auto on_map = [&](Point cell) {
    return Point{std::clamp(cell.x, 0, ground.size().w - 1), std::clamp(cell.y, 0, ground.size().h - 1)};
  };
  const std::vector<Point> ends{on_map(from), on_map(to)};
  PathSearch search(ground, lattice, ends[0], line.kind == RoadKind::river ? ends : std::vector<Point>{});
  if (!search.path_to(ends[1])) {
    const auto solid = std::ranges::find_if(
        ends, [&](Point end) { return line.kind == RoadKind::road && ground[end].solid; });
    throw Error(fmt::format("there is no route from [{}, {}] to [{}, {}]: {}", from.x, from.y, to.x, to.y,
                            solid != ends.end() ? fmt::format("[{}, {}] is solid", solid->x, solid->y)
                                                : "solid cells cut it off"))
        .at(line.place)
        .hint(
            "give those cells a high cost in place of solid, or bridge them with an earlier line that has no "
            "route");
  }
  std::vector<Point> cells = search.cells_to(ends[1]);
  cells.push_back(to);
  return cells;
}

void draw_road_line(Grid<RoadCell>& roads, const CellLattice& lattice, const RoadLine& line,
                    LevelGround& ground) {
  check_road_points(line, roads.size());
  Point from = line.through[0];
  for (const Point to : line.through) {
    std::vector<Point> path{from};
    for (const Point next :
         line.routed&& from != to ? routed_cells(line, from, to, lattice, ground) : std::vector{to})
      draw_road_segment(roads, lattice, std::exchange(from, next), next, path);
    std::erase_if(path, [&](Point cell) { return !roads.contains(cell); });
    for (const Point cell : path) roads[cell].tileset = static_cast<int16_t>(line.tileset);
    ground.change(path, line.traits);
  }
}

void mark_road_cell(Grid<RoadCell>& roads, const CellLattice& lattice, Point cell, int tileset) {
  roads[cell].tileset = static_cast<int16_t>(tileset);
  for (int side = 0; side < 4; ++side) {
    const Point other = lattice.across_side(cell, side);
    if (roads.contains(other) && roads[other].present()) join_across_side(roads, lattice, cell, side);
  }
}

Grid<RoadCell> connect_one_kind(RoadKind kind, const Level& level, const LegendCells& cells,
                                const CellLattice& lattice, LevelGround& ground) {
  const auto marks = [kind](const LegendEntry& entry) { return entry.roads[static_cast<size_t>(kind)]; };
  const bool has_marks =
      std::ranges::any_of(level.legend, [&](const LegendEntry& e) { return marks(e).has_value(); });
  if (!has_marks && std::ranges::count(level.lines, kind, &RoadLine::kind) == 0) return {};

  Grid<RoadCell> roads(cells.size());
  for (const RoadLine& line : level.lines) {
    if (line.kind == kind) draw_road_line(roads, lattice, line, ground);
  }
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x) {
      if (const auto tileset = marks(level.legend[cells[{x, y}]]))
        mark_road_cell(roads, lattice, {x, y}, *tileset);
    }
  }
  return roads;
}

/// The level's road tilesets are the map's from `first_tileset` on.
Layer road_layer(RoadKind kind, const Grid<RoadCell>& roads, const TileMap& map, size_t first_tileset,
                 uint64_t seed) {
  Grid<Gid> cells(roads.size());
  for (int y = 0; y < roads.height(); ++y) {
    for (int x = 0; x < roads.width(); ++x) {
      const RoadCell road = roads[{x, y}];
      if (!road.present()) continue;
      const MapTileset& source = map.tilesets[first_tileset + road.tileset];
      const uint64_t variant = cell_random(~seed, {x, y}).below(source.tileset.id_count() / 16);
      cells[{x, y}] = static_cast<Gid>(source.first_gid + 16 * variant + road.sides);
    }
  }
  return {.name = fmt::format("{}s", road_name(kind)), .cells = std::move(cells)};
}

}  // namespace

LevelRoads connect_roads(const Level& level, const LegendCells& cells, const CellLattice& lattice,
                         LevelGround& ground) {
  return {connect_one_kind(RoadKind::river, level, cells, lattice, ground),
          connect_one_kind(RoadKind::road, level, cells, lattice, ground)};
}

void add_road_layers(TileMap& map, const LevelRoads& roads, const std::vector<Tileset>& tilesets,
                     uint64_t seed) {
  const size_t first_tileset = map.tilesets.size();
  for (Tileset tileset : tilesets) {
    add_direction_flags(tileset);
    append_tileset(map, {.tileset = std::move(tileset)});
  }
  for (const RoadKind kind : road_kinds) {
    const Grid<RoadCell>& cells = roads[static_cast<size_t>(kind)];
    if (cells.size().area() > 0) map.layers.push_back(road_layer(kind, cells, map, first_tileset, seed));
  }
}

}  // namespace scanloom
