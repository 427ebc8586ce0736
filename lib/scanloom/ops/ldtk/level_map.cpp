#include "scanloom/ops/ldtk/level_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/cut.hpp"

namespace scanloom {
namespace {

/// The picture, cut or padded where Tiled would count other columns and rows in it than LDtk does, so that a
/// tile's id is the same in both.
ImageReference picture_with_ldtk_grid(ImageReference picture, const LdtkTileset& from,
                                      const Tileset& tileset) {
  const int step = from.grid + from.spacing;
  const Size cells{from.cells().w,
                   std::min(from.cells().h, (picture.size.h - from.padding + step - 1) / step)};
  // Tiled reads no Aseprite file.
  if (file_extension(picture.path).starts_with(".ase")) picture.path.clear();
  if (tileset.grid_in(picture.size) == cells || cells.area() <= 0) return picture;
  const Point end = from.source_of({cells.w, cells.h});
  limits::check_image_size(end.x, end.y);
  picture.path.clear();
  picture.pixels = std::make_shared<const Image>(cut_area(*picture.pixels, {0, 0, end.x, end.y}));
  picture.size = picture.pixels->size();
  return picture;
}

Layer background_layer(const LdtkBackground& background, Size level, ImageReference picture) {
  // No layer of LDtk's can have this name.
  Layer layer{.kind = LayerKind::image,
              .name = "background-image",
              .offset = background.at,
              .image = std::move(picture)};
  if (file_extension(layer.image.path).starts_with(".ase")) layer.image.path.clear();
  const Size size = layer.image.size;
  if (const std::optional<RealPoint> pivot = background.repeat_pivot) {
    layer.offset = {std::round((level.w - size.w) * pivot->x), std::round((level.h - size.h) * pivot->y)};
    layer.repeat_x = layer.repeat_y = true;
  }
  const std::optional<ImageFit>& fit = background.fit;
  if (fit &&
      (fit->corner != RealPoint{} || fit->size != to_real({size.w, size.h}) || fit->scale != RealPoint{1, 1}))
    layer.fit = fit;
  return layer;
}

Layer bare_ldtk_layer(const LdtkLayer& from, const LdtkLayerDef& def) {
  Layer layer{def.kind == LdtkLayerKind::entities ? LayerKind::objects : LayerKind::tiles, def.name,
              from.visible, from.opacity};
  layer.offset = to_real(from.offset);
  layer.top_down = false;
  // LDtk's factor is how much a layer lags, and Tiled's how much it follows.
  if (def.parallax.x != 0) layer.extras.push_back({"parallaxx", 1 - def.parallax.x});
  if (def.parallax.y != 0) layer.extras.push_back({"parallaxy", 1 - def.parallax.y});
  if (layer.kind == LayerKind::objects) return layer;
  layer.grid = def.grid;
  layer.area = Rect::of(from.cells);
  layer.value_kinds = def.values;
  return layer;
}

}  // namespace

const LevelMapper::Sheet& LevelMapper::sheet(const LdtkTileset& tileset) {
  if (const auto known = sheets_.find(tileset.uid); known != sheets_.end()) return known->second;
  if (tileset.path.empty()) {
    throw Error(fmt::format("the tileset \"{}\" has no picture of its own", tileset.name))
        .hint("LDtk's built-in icons are for the editor alone; give it a file");
  }
  Sheet made;
  made.picture = pictures_("tileset", tileset.path);
  made.listed.first_gid = tileset.first_gid;
  Tileset& tiled = made.listed.tileset;
  tiled = {.name = tileset.name,
           .tile = {tileset.grid, tileset.grid},
           .margin = tileset.padding,
           .spacing = tileset.spacing};
  tiled.image = picture_with_ldtk_grid(made.picture, tileset, tiled);
  tiled.tiles = tileset.tiles;
  return sheets_.emplace(tileset.uid, std::move(made)).first->second;
}

std::string LevelMapper::opaque_tiles(const LdtkTileset& tileset) {
  if (!tileset.opaque.empty()) return tileset.opaque;
  const Image& picture = *sheet(tileset).picture.pixels;
  std::string opaque;
  for (int id = 0; id < tileset.cells().area(); ++id) {
    const Rect area = Rect::at(tileset.source_of(tileset.cell_of(id)), {tileset.grid, tileset.grid});
    // The editor takes a tile that hangs over the edge for opaque.
    opaque += Rect::of(picture.size()).contains(area) && has_transparency(crop(picture, area)) ? '0' : '1';
  }
  return opaque;
}

void LevelMapper::add_tiles(const LdtkLayer& from, Layer& layer, TileMap& map) {
  if (from.auto_tiles.empty() && from.grid_tiles.empty()) return;
  if (!from.tileset) throw Error("it has tiles and no tileset");
  const LdtkTileset& tileset = project_.tileset(*from.tileset);
  const Sheet& loaded = sheet(tileset);
  if (std::ranges::count(map.tilesets, tileset.first_gid, &MapTileset::first_gid) == 0)
    map.tilesets.push_back(loaded.listed);
  const int step = tileset.grid + tileset.spacing;
  const Size cells = tileset.cells();
  layer.loose_tiles.reserve(from.auto_tiles.size() + from.grid_tiles.size());
  for (const std::vector<LdtkTile>* tiles : {&from.auto_tiles, &from.grid_tiles}) {
    for (const LdtkTile& tile : *tiles) {
      const Point cell{floor_div(tile.source.x - tileset.padding, step),
                       floor_div(tile.source.y - tileset.padding, step)};
      if (!cells.contains(cell) || tileset.source_of(cell) != tile.source ||
          !loaded.picture.size.contains(tile.source)) {
        throw Error(fmt::format("the tile at ({},{}) is taken from ({},{}), where {} of {}x{} has none",
                                tile.at.x, tile.at.y, tile.source.x, tile.source.y, loaded.picture.file,
                                loaded.picture.size.w, loaded.picture.size.h))
            .hint("restore the picture, or open the project in LDtk and save it");
      }
      const Gid flips = ((tile.flips & 1) != 0 ? gid_flip_x : 0) | ((tile.flips & 2) != 0 ? gid_flip_y : 0);
      layer.loose_tiles.push_back(
          {tile.at, (tileset.first_gid + cell.x + cell.y * cells.w) | flips, tile.alpha});
    }
  }
}

void LevelMapper::add_entities(LdtkLayer& from, Layer& layer, bool icons) {
  for (LdtkEntity& entity : from.entities) {
    ObjectDetails details{.color = entity.color};
    if (icons && entity.icon_tileset && !project_.tileset(*entity.icon_tileset).path.empty()) {
      details.icon = sheet(project_.tileset(*entity.icon_tileset)).picture;
      details.icon_area = intersect(entity.icon, Rect::of(details.icon.size));
    }
    layer.objects.push_back(std::move(entity.object));
    layer.objects.back().details = std::make_shared<const ObjectDetails>(std::move(details));
  }
}

TileMap LevelMapper::map_of(LdtkLevel level, bool icons) {
  const int grid = project_.common_grid();
  const Size size = level.area.size();
  TileMap map{.projection = {ProjectionKind::square, {grid, grid}},
              .size = {(size.w + grid - 1) / grid, (size.h + grid - 1) / grid},
              .properties = std::move(level.fields),
              .background = level.color,
              .canvas = size};
  if (level.background) {
    map.layers.push_back(background_layer(*level.background, size, at_place(level_place(level), [&] {
      return pictures_("background", level.background->path);
    })));
  }
  for (auto from = level.layers.rbegin(); from != level.layers.rend(); ++from) {
    const LdtkLayerDef& def = project_.layers[from->def];
    Layer layer = bare_ldtk_layer(*from, def);
    layer.values = std::move(from->values);
    layer.takes_tiles = from->tileset.has_value();
    at_place(level_place(level, def), [&] {
      add_tiles(*from, layer, map);
      add_entities(*from, layer, icons);
    });
    map.layers.push_back(std::move(layer));
  }
  std::ranges::sort(map.tilesets, {}, &MapTileset::first_gid);
  return map;
}

}  // namespace scanloom
