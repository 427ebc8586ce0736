#include "scanloom/ops/level/level_objects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/map/cell_runs.hpp"

namespace scanloom {
namespace {

/// A collection's ids may have gaps.
std::vector<int> object_tile_ids(const Tileset& tileset) {
  std::vector<int> ids;
  for (int id = 0; id < tileset.id_count(); ++id) {
    if (!tileset.image.empty() || tileset.find(id) != nullptr) ids.push_back(id);
  }
  return ids;
}

int named_tile(const std::string& name, const Prop& prop, const Level& level, const ObjectTiles& tiles) {
  auto found = std::ranges::find(tiles.names, name);
  // An atlas's keys may have lost their extension on the way.
  if (found == tiles.names.end()) found = std::ranges::find(tiles.names, without_extension(name));
  if (found != tiles.names.end() && !name.empty()) return static_cast<int>(found - tiles.names.begin());
  std::vector<std::string_view> known(tiles.names.begin(), tiles.names.end());
  std::erase(known, "");
  throw Error(fmt::format("{} has no tile named \"{}\"", level.object_tilesets[*prop.tileset], name))
      .at(prop.place)
      .hint(known.empty() ? "its tiles have only numbers, counted from 0" : suggest(name, known));
}

Point cell_centre(const Projection& projection, Point cell) {
  return projection.cell_to_pixel(cell) + Point{projection.box().w / 2, projection.box().h / 2};
}

/// Where the anchor goes.
Point object_pixel(const Projection& projection, const PlacedObject& object) {
  const Point shift{object.shift.x, object.prop->on_floor ? 0 : object.shift.y};
  const int down = object.prop->on_floor ? (projection.box().h + 1) / 2 : 0;
  const Point doubled =
      projection.kind == ProjectionKind::square ? shift + shift : Point{shift.x - shift.y, shift.x + shift.y};
  return cell_centre(projection, object.cell) +
         Point{doubled.x * projection.box().w / 2000, doubled.y * projection.box().h / 2000 + down};
}

/// On a diamond map a rectangle lies along the cells' axes, and on any other around their boxes.
void give_rectangle(MapObject& object, Rect cells, const Projection& projection) {
  const int side = projection.tile.h;
  const Rect box = projection.kind == ProjectionKind::diamond
                       ? Rect{cells.x * side, cells.y * side, cells.w * side, cells.h * side}
                       : boxes_around(projection, cells);
  object.at = to_real(box.corner());
  object.size = to_real({box.w, box.h});
}

MapObject map_object_of(const PlacedObject& placed, const Projection& projection,
                        const std::vector<ObjectTiles>& tilesets) {
  const Prop& prop = *placed.prop;
  Point pixel = object_pixel(projection, placed);
  if (prop.tileset)
    pixel = pixel + tilesets[*prop.tileset].shift -
            Point{0, prop.on_floor && tilesets[*prop.tileset].anchors_inside ? 1 : 0};
  MapObject object{.name = prop.name,
                   .type = prop.type,
                   .at = pixel_to_object(projection, to_real(pixel)),
                   .properties = prop.properties};
  if (prop.solid) object.properties.push_back({"solid", true});
  if (prop.tileset) {
    const MapTileset& source = tilesets[*prop.tileset].listed;
    const Tile* own = source.tileset.image.empty() ? source.tileset.find(placed.tile) : nullptr;
    const Size size = own == nullptr      ? source.tileset.tile
                      : own->area.empty() ? own->image.size
                                          : own->area.size();
    object.size = to_real({size.w, size.h});
    object.gid = source.first_gid + placed.tile;
  } else if (prop.size) {
    give_rectangle(object, placed.cells(), projection);
  } else {
    object.shape = Shape::point;
  }
  return object;
}

}  // namespace

std::vector<int> tiles_of_prop(const Prop& prop, const Level& level,
                               const std::vector<ObjectTiles>& tilesets) {
  if (!prop.tileset) return {0};
  const Tileset& tileset = tilesets[*prop.tileset].listed.tileset;
  std::vector<int> ids = prop.tiles.empty() ? object_tile_ids(tileset) : std::vector<int>{};
  for (const TileName& tile : prop.tiles) {
    const int id = std::holds_alternative<int>(tile)
                       ? std::get<int>(tile)
                       : named_tile(std::get<std::string>(tile), prop, level, tilesets[*prop.tileset]);
    if (tileset.image.empty() ? tileset.find(id) == nullptr : id >= tileset.id_count()) {
      throw Error(fmt::format("{} has no tile {}", level.object_tilesets[*prop.tileset], id))
          .at(prop.place)
          .hint(fmt::format("it has {}, counted from 0",
                            counted(std::ssize(object_tile_ids(tileset)), "tile")));
    }
    ids.push_back(id);
  }
  if (ids.empty()) throw Error("the tileset has no tiles").at(prop.place);
  return ids;
}

std::vector<PlacedObject> place_objects(const Level& level, const LegendCells& cells,
                                        const std::vector<ObjectTiles>& tilesets) {
  std::vector<PlacedObject> placed;
  const auto place = [&](const Prop& prop, const std::vector<int>& tiles, Point cell) {
    const Rect covered =
        placed
            .emplace_back(PlacedObject{&prop, tiles[cell_random(level.seed, cell).below(tiles.size())], cell})
            .cells();
    check_on_map(cell, cells.size(), prop.place);
    check_on_map({covered.right() - 1, covered.bottom() - 1}, cells.size(), prop.place + ".size");
    limits::check(std::ssize(placed), limits::level_objects, "objects");
  };
  for (const LevelObject& object : level.objects)
    place(object.prop, tiles_of_prop(object.prop, level, tilesets), object.cell);
  std::vector<std::vector<int>> tiles;
  for (const LegendEntry& entry : level.legend)
    tiles.push_back(entry.object ? tiles_of_prop(*entry.object, level, tilesets) : std::vector<int>{});
  for (int y = 0; y < cells.height(); ++y) {
    for (int x = 0; x < cells.width(); ++x) {
      if (const std::optional<Prop>& prop = level.legend[cells[{x, y}]].object)
        place(*prop, tiles[cells[{x, y}]], {x, y});
    }
  }
  return placed;
}

Layer objects_layer(std::vector<PlacedObject> objects, const Projection& projection,
                    std::vector<ObjectTiles> tilesets) {
  // By the pixel's y and x, and then by the order given.
  std::vector<std::array<int, 3>> order;
  order.reserve(objects.size());
  for (const PlacedObject& object : objects) {
    const Point pixel = object_pixel(projection, object);
    order.push_back({pixel.y, pixel.x, static_cast<int>(order.size())});
  }
  std::ranges::sort(order);
  // Tiled's own sort goes by an object's y, which is not its anchor's on a diamond map or where shifts
  // differ.
  const bool sorts_by_y = projection.kind != ProjectionKind::diamond &&
                          std::ranges::all_of(tilesets, [&](const ObjectTiles& tiles) {
                            return tiles.shift.y == tilesets[0].shift.y;
                          });
  Layer layer{
      .kind = LayerKind::objects, .name = "objects", .top_down = sorts_by_y, .made_count = objects.size()};
  layer.make_object = [projection, objects = std::move(objects), order = std::move(order),
                       tilesets = std::move(tilesets)](size_t position) {
    return map_object_of(objects[order[position][2]], projection, tilesets);
  };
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
