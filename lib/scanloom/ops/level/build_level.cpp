#include "scanloom/ops/level/build_level.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scanloom/base/error.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/ops/map/cell_layers.hpp"
#include "scanloom/ops/terrain/terrain_tilesets.hpp"

namespace scanloom {
namespace {

/// Throws unless an object of the script has that type, placed or not.
void check_object_type(const Level& level, const std::string& type, const std::string& place) {
  std::set<std::string_view> types;
  for (const LevelObject& object : level.objects) types.insert(object.prop.type);
  for (const Scatter& scatter : level.scatter) types.insert(scatter.prop.type);
  for (const LegendEntry& entry : level.legend)
    types.insert(entry.object ? std::string_view(entry.object->type) : "");
  types.erase("");
  if (types.contains(type)) return;
  throw Error(fmt::format("no object has the type \"{}\"", type))
      .at(place)
      .hint(types.empty() ? "give a cell as [column, row]" : suggest(type, {types.begin(), types.end()}));
}

std::optional<Point> start_cell(const Level& level, const LevelCells& cells,
                                const std::vector<PlacedObject>& objects) {
  if (!level.start) return cells.start;
  if (const Point* const cell = std::get_if<Point>(&*level.start)) {
    check_on_map(*cell, cells.entries.size(), "start");
    return *cell;
  }
  const auto& type = std::get<std::string>(*level.start);
  check_object_type(level, type, "start");
  const auto is_it = [&](const PlacedObject& object) { return object.prop->type == type; };
  if (const int64_t count = std::ranges::count_if(objects, is_it); count != 1) {
    throw Error(fmt::format("there are {} objects of type \"{}\"", count, type))
        .at("start")
        .hint("place one, by the legend or in \"objects\"");
  }
  return std::ranges::find_if(objects, is_it)->cell;
}

/// The generator's goal comes first.
std::vector<Point> goal_cells(const Level& level, const LevelCells& cells) {
  std::vector<Point> goals;
  if (cells.goal) goals.push_back(*cells.goal);
  for (size_t n = 0; n < level.goals.size(); ++n) {
    const std::string place = fmt::format("goals[{}]", n);
    if (const Point* const cell = std::get_if<Point>(&level.goals[n])) {
      check_on_map(*cell, cells.entries.size(), place);
      goals.push_back(*cell);
    } else {
      check_object_type(level, std::get<std::string>(level.goals[n]), place);
    }
  }
  return goals;
}

/// The cells that scattering leaves clear.
Grid<uint8_t> cells_kept_clear(const LevelLayout& layout, const std::vector<Point>& goals) {
  Grid<uint8_t> clear(layout.ground.size());
  for (const Grid<RoadCell>& road : layout.roads) {
    for (size_t n = 0; n < road.cells().size(); ++n) clear.cells()[n] |= road.cells()[n].present() ? 1 : 0;
  }
  if (layout.start) clear[*layout.start] = 1;
  for (const Point goal : goals) clear[goal] = 1;
  return clear;
}

void append_cells(Rect area, std::vector<Point>& cells) {
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) cells.push_back({x, y});
  }
}

void block_cells_under(const std::vector<PlacedObject>& objects, LevelGround& ground) {
  std::vector<Point> blocked;
  for (const PlacedObject& object : objects) {
    if (object.prop->solid) append_cells(object.cells(), blocked);
  }
  ground.change(blocked, {.solid = true});
}

/// An object is reached on any of its cells, or beside them when it is solid itself.
std::optional<LevelPath> path_to_object(const PlacedObject& object, PathSearch& search,
                                        const CellLattice& lattice, Size map) {
  std::vector<Point> cells;
  append_cells(object.cells(), cells);
  std::optional<LevelPath> best;
  for (const Point own : cells) {
    for (int side = 0; side < (object.prop->solid ? 4 : 1); ++side) {
      const Point cell = object.prop->solid ? lattice.across_side(own, side) : own;
      const std::optional<LevelPath> path = map.contains(cell) ? search.path_to(cell) : std::nullopt;
      if (path && (!best || std::pair(path->cost, path->steps) < std::pair(best->cost, best->steps)))
        best = path;
    }
  }
  return best;
}

std::vector<GoalResult> goal_results(const Level& level, const LevelLayout& layout,
                                     const std::vector<Point>& cells, const CellLattice& lattice) {
  std::vector<GoalResult> results;
  if (!layout.start || (cells.empty() && level.goals.empty())) return results;
  const LevelGround& ground = layout.ground;
  PathSearch search(ground, lattice, *layout.start);
  const auto add = [&](Point cell, std::string_view type, std::optional<LevelPath> path, bool in_solid) {
    const char* obstacle = ground[*layout.start].solid ? "the start is solid"
                           : in_solid                  ? "the goal is solid"
                                                       : "solid cells cut it off";
    results.push_back({cell, type, path, path ? "" : obstacle});
  };
  for (const Point cell : cells) add(cell, "", search.path_to(cell), ground[cell].solid);
  for (const LevelPlace& goal : level.goals) {
    const std::string* const type = std::get_if<std::string>(&goal);
    for (const PlacedObject& object :
         type != nullptr ? std::span(layout.objects) : std::span<const PlacedObject>()) {
      if (object.prop->type == *type)
        add(object.cell, *type, path_to_object(object, search, lattice, ground.size()),
            !object.prop->solid && ground[object.cell].solid);
    }
  }
  return results;
}

/// For the cells whose traits no tile of the ground can carry.
void add_traits_layer(TileMap& map, const LevelGround& ground, const GroundArt& art) {
  const auto is_homeless = [&](const CellKind& kind) {
    return kind.has_traits() && (kind.terrain == empty_terrain || !art.holds_traits());
  };
  if (std::ranges::none_of(ground.kinds(), is_homeless)) return;
  std::vector<CellValue> looks;
  for (const CellKind& kind : ground.kinds()) {
    const bool has_color = kind.terrain != empty_terrain && !art.terrains.colors.empty();
    looks.push_back({0, kind.terrain == empty_terrain ? "" : art.terrains.title(kind.terrain),
                     has_color ? art.terrains.colors[kind.terrain] : Rgba{128, 128, 128}});
  }
  Tileset tileset = tileset_of_values("cells", art.projection.tile, looks);
  for (Tile& tile : tileset.tiles) tile.properties = ground.kinds()[tile.id].all_properties();
  const Gid first = append_tileset(map, {.tileset = std::move(tileset)}).first_gid;
  const int step = art.projection.tile.w / map.projection.tile.w;
  Grid<Gid> cells(map.size);
  for (int y = 0; y < ground.size().h; ++y) {
    for (int x = 0; x < ground.size().w; ++x) {
      if (ground[{x, y}].terrain != empty_terrain || ground[{x, y}].has_traits())
        cells[{x * step, (y + 1) * step - 1}] = first + ground.cells()[{x, y}];
    }
  }
  // Phaser draws a hidden layer all the same.
  map.layers.push_back({.name = "cells", .visible = false, .opacity = 0, .cells = std::move(cells)});
}

void add_objects_layer(TileMap& map, const LevelAssets& assets, std::vector<PlacedObject> objects,
                       ObjectPosition position) {
  if (assets.objects.empty() && objects.empty()) return;
  const Projection& projection = assets.ground->projection;
  std::vector<ObjectTiles> tilesets = assets.objects;
  for (ObjectTiles& tiles : tilesets) {
    MapTileset& used = tiles.listed;
    if (used.source.empty() && position == ObjectPosition::tile)
      tiles.shift = used.tileset.hand_offset_to_objects(projection.kind == ProjectionKind::diamond);
    const auto same = std::ranges::find(map.tilesets, used.source, &MapTileset::source);
    used.first_gid = !used.source.empty() && same != map.tilesets.end() ? same->first_gid
                                                                        : append_tileset(map, used).first_gid;
  }
  map.layers.push_back(objects_layer(std::move(objects), projection, std::move(tilesets)));
}

}  // namespace

LevelLayout lay_out_level(const Level& level, const LevelAssets& assets) {
  const CellLattice lattice(assets.ground->projection.kind);
  const LegendCells& cells = assets.cells.entries;
  const std::vector<Point> goals = goal_cells(level, assets.cells);
  LevelLayout layout{{cells, level.legend, assets.ground->terrains}};
  layout.roads = connect_roads(level, cells, lattice, layout.ground);
  layout.objects = place_objects(level, cells, assets.objects);
  layout.start = start_cell(level, assets.cells, layout.objects);
  scatter_objects(
      level, {layout.ground, assets.ground->terrains, lattice, layout.start, cells_kept_clear(layout, goals)},
      assets.objects, layout.objects);
  block_cells_under(layout.objects, layout.ground);
  layout.goals = goal_results(level, layout, goals, lattice);
  return layout;
}

TileMap level_map(const Level& level, const LevelAssets& assets, LevelLayout layout, ObjectPosition position,
                  Diagnostics& warnings) {
  const Projection& projection = assets.ground->projection;
  TileMap map = assets.ground->lay(layout.ground, level.seed, warnings);
  map.properties = level.properties;
  if (!assets.roads.empty() && map.projection != projection)
    throw Error("roads and rivers need a project whose layers have no finer grid than the level's");
  add_road_layers(map, layout.roads, assets.roads, level.seed);
  add_traits_layer(map, layout.ground, *assets.ground);
  add_objects_layer(map, assets, std::move(layout.objects), position);
  std::vector<Point> goals;
  for (const GoalResult& goal : layout.goals) {
    if (goal.type.empty()) goals.push_back(goal.cell);
  }
  if (layout.start) map.layers.push_back(marks_layer(*layout.start, goals, projection));
  return map;
}

}  // namespace scanloom
