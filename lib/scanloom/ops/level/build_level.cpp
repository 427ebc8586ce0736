#include "scanloom/ops/level/build_level.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "scanloom/base/error.hpp"
#include "scanloom/ops/level/level_ground.hpp"
#include "scanloom/ops/level/level_objects.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"
#include "scanloom/ops/terrain/terrain_layers.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

// Roads and rivers that connect themselves.

struct RoadCell {
  /// A position among Level::road_tilesets, or -1 where there is no road.
  int16_t tileset = -1;
  /// The edge mask of its connected sides.
  uint8_t sides = 0;

  bool operator==(const RoadCell&) const = default;
  [[nodiscard]] bool present() const { return tileset >= 0; }
};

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

void draw_road_line(Grid<RoadCell>& roads, const CellLattice& lattice, const RoadLine& line,
                    LevelGround& ground) {
  check_road_points(line, roads.size());
  std::vector<Point> path;
  Point from = line.through[0];
  for (const Point to : line.through) {
    path = {from};
    draw_road_segment(roads, lattice, from, to, path);
    std::erase_if(path, [&](Point cell) { return !roads.contains(cell); });
    for (const Point cell : path) roads[cell].tileset = static_cast<int16_t>(line.tileset);
    ground.change(path, line.traits);
    from = to;
  }
}

void mark_road_cell(Grid<RoadCell>& roads, const CellLattice& lattice, Point cell, int tileset) {
  roads[cell].tileset = static_cast<int16_t>(tileset);
  for (int side = 0; side < 4; ++side) {
    const Point other = lattice.across_side(cell, side);
    if (roads.contains(other) && roads[other].present()) join_across_side(roads, lattice, cell, side);
  }
}

/// The roads or the rivers of a level; an empty grid when it has none. A line connects each of its cells to
/// the next, and a marked cell connects to every road beside it. The lines' traits go into `ground`.
Grid<RoadCell> connect_roads(RoadKind kind, const Level& level, const LegendCells& cells,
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

/// By RoadKind.
using LevelRoads = std::array<Grid<RoadCell>, 2>;

void check_start_and_goals(const Level& level, Size map) {
  if (level.start) check_on_map(*level.start, map, "start");
  for (size_t n = 0; n < level.goals.size(); ++n)
    check_on_map(level.goals[n], map, fmt::format("goals[{}]", n));
}

/// The cells that scattering leaves clear.
Grid<uint8_t> cells_kept_clear(const Level& level, const LevelRoads& roads, Size map) {
  Grid<uint8_t> clear(map);
  for (const Grid<RoadCell>& road : roads) {
    for (size_t n = 0; n < road.cells().size(); ++n) clear.cells()[n] |= road.cells()[n].present() ? 1 : 0;
  }
  if (level.start) clear[*level.start] = 1;
  for (const Point goal : level.goals) clear[goal] = 1;
  return clear;
}

void block_cells_under(const std::vector<PlacedObject>& objects, LevelGround& ground) {
  std::vector<Point> blocked;
  for (const PlacedObject& object : objects) {
    if (object.prop->solid) blocked.push_back(object.cell);
  }
  ground.change(blocked, {.solid = true});
}

/// Tiled keeps properties on tiles, so each further kind of one terrain takes its tile from a further tileset
/// over the same picture.
void add_ground_layer(TileMap& map, const TerrainSet& set, const LevelGround& ground) {
  std::vector<size_t> kinds_so_far(set.terrains.size());
  std::vector<Gid> gids;
  for (const CellKind& kind : ground.kinds()) {
    const size_t copy = kinds_so_far[kind.terrain]++;
    if (copy == map.tilesets.size()) {
      Tileset base = base_tileset(set);
      if (copy > 0) base.name = fmt::format("ground {}", copy + 1);
      append_tileset(map, {.tileset = std::move(base)});
    }
    Tileset& tileset = map.tilesets[copy].tileset;

    Tile& tile = tileset.describe(kind.terrain);
    tile.type = set.terrains[kind.terrain].name;
    tile.properties = kind.all_properties();
    gids.push_back(map.tilesets[copy].first_gid + kind.terrain);
  }
  Grid<Gid> cells(ground.size());
  std::ranges::transform(ground.cells().cells(), cells.cells().begin(),
                         [&](uint16_t kind) { return gids[kind]; });
  map.layers.push_back({.name = "ground", .cells = std::move(cells)});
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

void add_objects_layer(TileMap& map, std::vector<PlacedObject> objects, std::vector<MapTileset> tilesets,
                       ObjectPosition position) {
  if (tilesets.empty()) return;
  const bool diamond = map.projection.kind == ProjectionKind::diamond;
  std::vector<Point> shifts;
  for (MapTileset& used : tilesets) {
    const bool shifted = used.source.empty() && position == ObjectPosition::tile;
    shifts.push_back(shifted ? used.tileset.hand_offset_to_objects(diamond) : Point{});
    used.first_gid = append_tileset(map, used).first_gid;
  }
  map.layers.push_back(objects_layer(std::move(objects), map.projection, tilesets, shifts));
}

std::vector<GoalResult> goal_results(const Level& level, const LevelGround& ground,
                                     const CellLattice& lattice) {
  if (!level.start || level.goals.empty()) return {};
  const std::vector<std::optional<LevelPath>> paths =
      cheapest_paths(ground, lattice, *level.start, level.goals);
  std::vector<GoalResult> results;
  for (size_t n = 0; n < paths.size(); ++n) {
    const char* obstacle = ground[*level.start].solid     ? "the start is solid"
                           : ground[level.goals[n]].solid ? "the goal is solid"
                                                          : "solid cells cut it off";
    results.push_back({level.goals[n], paths[n], paths[n] ? "" : obstacle});
  }
  return results;
}

}  // namespace

Projection level_projection(const Level& level, const TerrainSet& set) {
  if (set.layout == SheetLayout::dual) {
    throw Error("dual tiles lie half a tile off the cells, where an engine's autotiler puts them")
        .at("terrain")
        .hint("make this level's terrain with `scanloom transitions --layout blob`, or the default layout");
  }
  const ProjectionKind kind =
      level.projection.value_or(set.iso ? ProjectionKind::diamond : ProjectionKind::square);
  if (set.iso == (kind == ProjectionKind::square)) {
    throw Error(fmt::format("the tiles of {} are {}", level.terrain, set.iso ? "diamonds" : "square"))
        .at("projection")
        .hint(set.iso ? "use diamond, staggered or slide, or make square tiles"
                      : "use square, or make them with `scanloom transitions --iso`");
  }
  return {kind, set.tile};
}

BuiltLevel build_level(const Level& level, const LevelAssets& assets, ObjectPosition position) {
  TileMap map{.projection = level_projection(level, assets.terrain),
              .size = assets.cells.size(),
              .properties = level.properties};
  check_start_and_goals(level, map.size);
  const CellLattice lattice(map.projection.kind);

  LevelGround ground(assets.cells, level.legend, assets.terrain);
  const LevelRoads roads{connect_roads(RoadKind::river, level, assets.cells, lattice, ground),
                         connect_roads(RoadKind::road, level, assets.cells, lattice, ground)};
  std::vector<PlacedObject> objects =
      place_objects(level, assets.terrain, ground, assets.objects, cells_kept_clear(level, roads, map.size));
  block_cells_under(objects, ground);
  std::vector<GoalResult> goals = goal_results(level, ground, lattice);

  add_ground_layer(map, assets.terrain, ground);
  add_transition_layers(map, assets.terrain, ground.terrains(), level.seed);
  add_road_layers(map, roads, assets.roads, level.seed);
  add_objects_layer(map, std::move(objects), assets.objects, position);
  if (level.start) map.layers.push_back(marks_layer(*level.start, level.goals, map.projection));
  return {std::move(map), std::move(goals)};
}

}  // namespace scanloom
