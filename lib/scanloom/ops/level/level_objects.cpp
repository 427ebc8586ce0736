#include "scanloom/ops/level/level_objects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {
namespace {

constexpr uint64_t density_steps = uint64_t{1} << 32;

/// A collection's ids may have gaps.
std::vector<int> object_tile_ids(const Tileset& tileset) {
  std::vector<int> ids;
  for (int id = 0; id < tileset.id_count(); ++id) {
    if (!tileset.image.empty() || tileset.find(id) != nullptr) ids.push_back(id);
  }
  return ids;
}

void check_object_tile(int tile, const Prop& prop, const Level& level, const Tileset& tileset) {
  if (tileset.image.empty() ? tileset.find(tile) != nullptr : tile < tileset.id_count()) return;
  throw Error(fmt::format("{} has no tile {}", level.object_tilesets[prop.tileset], tile))
      .at(prop.place)
      .hint(fmt::format("it has {}, counted from 0", counted(std::ssize(object_tile_ids(tileset)), "tile")));
}

/// The tiles that a scatter chooses from.
std::vector<int> scatter_tiles(const Scatter& scatter, const Level& level, const Tileset& tileset) {
  std::vector<int> tiles = scatter.tiles.empty() ? object_tile_ids(tileset) : scatter.tiles;
  if (tiles.empty()) throw Error("the tileset has no tiles").at(scatter.prop.place);
  for (const int tile : tiles) check_object_tile(tile, scatter.prop, level, tileset);
  return tiles;
}

/// One bit for each terrain that a scatter lands on.
uint64_t scatter_terrains(const Scatter& scatter, const TerrainSet& set) {
  uint64_t bits = 0;
  for (const std::string& name : scatter.terrains)
    bits |= uint64_t{1} << terrain_position(set, name, scatter.prop.place);
  return bits;
}

Point cell_centre(const Projection& projection, Point cell) {
  return projection.cell_to_pixel(cell) + Point{projection.box().w / 2, projection.box().h / 2};
}

/// Where the anchor goes.
Point object_pixel(const Projection& projection, const PlacedObject& object) {
  const Point shift = object.shift;
  const Point doubled =
      projection.kind == ProjectionKind::square ? shift + shift : Point{shift.x - shift.y, shift.x + shift.y};
  return cell_centre(projection, object.cell) +
         Point{doubled.x * projection.box().w / 2000, doubled.y * projection.box().h / 2000};
}

MapObject map_object_of(const PlacedObject& placed, const Projection& projection, const MapTileset& source,
                        Point shift) {
  const Tile* own = source.tileset.image.empty() ? source.tileset.find(placed.tile) : nullptr;
  const Size size = own == nullptr      ? source.tileset.tile
                    : own->area.empty() ? own->image.size
                                        : own->area.size();
  MapObject object{.name = placed.prop->name,
                   .type = placed.prop->type,
                   .at = pixel_to_object(projection, to_real(object_pixel(projection, placed) + shift)),
                   .size = to_real({size.w, size.h}),
                   .gid = source.first_gid + placed.tile,
                   .properties = placed.prop->properties};
  if (placed.prop->solid) object.properties.push_back({"solid", true});
  return object;
}

}  // namespace

std::vector<PlacedObject> place_objects(const Level& level, const TerrainSet& set, const LevelGround& ground,
                                        const std::vector<MapTileset>& tilesets, Grid<uint8_t> taken) {
  std::vector<PlacedObject> placed;
  for (const LevelObject& object : level.objects) {
    check_on_map(object.cell, ground.size(), object.prop.place);
    check_object_tile(object.tile, object.prop, level, tilesets[object.prop.tileset].tileset);
    placed.push_back({&object.prop, object.tile, object.cell});
    taken[object.cell] = 1;
  }
  uint64_t number = 0;
  for (const Scatter& scatter : level.scatter) {
    const std::vector<int> tiles = scatter_tiles(scatter, level, tilesets[scatter.prop.tileset].tileset);
    const uint64_t terrains = scatter_terrains(scatter, set);
    const auto chance = static_cast<uint64_t>(scatter.density * density_steps);
    const int reach = std::min(static_cast<int>(scatter.jitter * 500), 499);
    // Entries with one seed must not all want the same cells.
    const uint64_t seed = scatter.seed | ++number << 32;
    for (int y = 0; y < taken.height(); ++y) {
      for (int x = 0; x < taken.width(); ++x) {
        if (taken[{x, y}] != 0 || (terrains >> ground[{x, y}].terrain & 1) == 0) continue;
        Random random = cell_random(seed, {x, y});
        if (random.below(density_steps) >= chance) continue;
        placed.push_back({&scatter.prop,
                          tiles[random.below(tiles.size())],
                          {x, y},
                          {random.between(-reach, reach), random.between(-reach, reach)}});
        limits::check(std::ssize(placed), limits::level_objects, "objects");
        taken[{x, y}] = 1;
      }
    }
  }
  return placed;
}

Layer objects_layer(std::vector<PlacedObject> objects, const Projection& projection,
                    const std::vector<MapTileset>& tilesets, const std::vector<Point>& shifts) {
  std::ranges::stable_sort(objects, {}, [&](const PlacedObject& object) {
    const Point pixel = object_pixel(projection, object);
    return std::pair(pixel.y, pixel.x);
  });
  // Tiled's own sort goes by an object's y, which is not its anchor's on a diamond map or where shifts
  // differ.
  const bool sorts_by_y = projection.kind != ProjectionKind::diamond &&
                          std::ranges::all_of(shifts, [&](Point shift) { return shift.y == shifts[0].y; });
  Layer layer{.kind = LayerKind::objects, .name = "objects", .top_down = sorts_by_y};
  layer.objects.reserve(objects.size());
  for (const PlacedObject& object : objects) {
    layer.objects.push_back(
        map_object_of(object, projection, tilesets[object.prop->tileset], shifts[object.prop->tileset]));
  }
  return layer;
}

Layer marks_layer(Point start, const std::vector<Point>& goals, const Projection& projection) {
  Layer layer{.kind = LayerKind::objects, .name = "marks", .visible = false};
  const auto mark = [&](const char* type, Point cell) {
    layer.objects.push_back({.name = type,
                             .type = type,
                             .at = pixel_to_object(projection, to_real(cell_centre(projection, cell))),
                             .shape = Shape::point});
  };
  mark("start", start);
  for (const Point goal : goals) mark("goal", goal);
  return layer;
}

}  // namespace scanloom
