#include "scanloom/ops/level/build_level.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/ops/level/level_objects.hpp"
#include "scanloom/ops/level/level_ways.hpp"
#include "scanloom/ops/terrain/terrain_layers.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

/// By WayKind.
using LevelWays = std::array<Grid<WayCell>, 2>;

void check_start_and_goals(const Level& level, Size map) {
  if (level.start) check_on_map(*level.start, map, "start");
  for (size_t n = 0; n < level.goals.size(); ++n)
    check_on_map(level.goals[n], map, fmt::format("goals[{}]", n));
}

/// The cells that scattering leaves clear.
Grid<uint8_t> cells_kept_clear(const Level& level, const LevelWays& ways, Size map) {
  Grid<uint8_t> clear(map);
  for (const Grid<WayCell>& way : ways) {
    for (size_t n = 0; n < way.cells().size(); ++n) clear.cells()[n] |= way.cells()[n].present() ? 1 : 0;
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
    if (copy == map.tilesets.size()) append_tileset(map, {.tileset = base_tileset(set)});
    Tileset& tileset = map.tilesets[copy].tileset;
    if (copy > 0) tileset.name = fmt::format("ground {}", copy + 1);
    tileset.tiles.insert(
        std::ranges::lower_bound(tileset.tiles, kind.terrain, {}, &Tile::id),
        {.id = kind.terrain, .type = set.terrains[kind.terrain].name, .properties = kind.all_properties()});
    gids.push_back(map.tilesets[copy].first_gid + kind.terrain);
  }
  Grid<Gid> cells(ground.size());
  std::ranges::transform(ground.cells().cells(), cells.cells().begin(),
                         [&](uint16_t kind) { return gids[kind]; });
  map.layers.push_back({.name = "ground", .cells = std::move(cells)});
}

/// The level's way tilesets are the map's from `first_tileset` on.
Layer way_layer(WayKind kind, const Grid<WayCell>& ways, const TileMap& map, size_t first_tileset,
                uint64_t seed) {
  Grid<Gid> cells(ways.size());
  for (int y = 0; y < ways.height(); ++y) {
    for (int x = 0; x < ways.width(); ++x) {
      const WayCell way = ways[{x, y}];
      if (!way.present()) continue;
      const MapTileset& source = map.tilesets[first_tileset + way.tileset];
      const uint64_t variant = cell_random(~seed, {x, y}).below(source.tileset.id_count() / 16);
      cells[{x, y}] = static_cast<Gid>(source.first_gid + 16 * variant + way.sides);
    }
  }
  return {.name = fmt::format("{}s", way_name(kind)), .cells = std::move(cells)};
}

void add_way_layers(TileMap& map, const LevelWays& ways, const std::vector<Tileset>& tilesets,
                    uint64_t seed) {
  const size_t first_tileset = map.tilesets.size();
  for (Tileset tileset : tilesets) {
    add_direction_flags(tileset);
    append_tileset(map, {.tileset = std::move(tileset)});
  }
  for (const WayKind kind : way_kinds) {
    const Grid<WayCell>& cells = ways[static_cast<size_t>(kind)];
    if (cells.size().area() > 0) map.layers.push_back(way_layer(kind, cells, map, first_tileset, seed));
  }
}

void add_objects_layer(TileMap& map, std::vector<PlacedObject> objects, std::vector<MapTileset> tilesets) {
  if (tilesets.empty()) return;
  for (MapTileset& tileset : tilesets) tileset.first_gid = append_tileset(map, tileset).first_gid;
  map.layers.push_back(objects_layer(std::move(objects), map.projection, tilesets));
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
        .hint("make this level's terrain with --layout precedence or blob");
  }
  const ProjectionKind kind =
      level.projection.value_or(set.iso ? ProjectionKind::diamond : ProjectionKind::square);
  if (set.iso == (kind == ProjectionKind::square)) {
    throw Error(fmt::format("the tiles of {} are {}", level.terrain, set.iso ? "diamonds" : "square"))
        .at("projection")
        .hint(set.iso ? "use diamond, staggered or slide, or make them without --iso"
                      : "use square, or make them with --iso");
  }
  return {kind, set.tile};
}

BuiltLevel build_level(const Level& level, const LevelAssets& assets) {
  TileMap map{.projection = level_projection(level, assets.terrain),
              .size = assets.cells.size(),
              .properties = level.properties};
  check_start_and_goals(level, map.size);
  const CellLattice lattice(map.projection.kind);

  LevelGround ground(assets.cells, level.legend, assets.terrain);
  const LevelWays ways{connect_ways(WayKind::river, level, assets.cells, lattice, ground),
                       connect_ways(WayKind::road, level, assets.cells, lattice, ground)};
  std::vector<PlacedObject> objects =
      place_objects(level, assets.terrain, ground, assets.objects, cells_kept_clear(level, ways, map.size));
  block_cells_under(objects, ground);
  std::vector<GoalResult> goals = goal_results(level, ground, lattice);

  add_ground_layer(map, assets.terrain, ground);
  add_transition_layers(map, assets.terrain, ground.terrains(), level.seed);
  add_way_layers(map, ways, assets.ways, level.seed);
  add_objects_layer(map, std::move(objects), assets.objects);
  if (level.start) map.layers.push_back(marks_layer(*level.start, level.goals, map.projection));
  return {std::move(map), std::move(goals)};
}

}  // namespace scanloom
