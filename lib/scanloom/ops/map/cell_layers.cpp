#include "scanloom/ops/map/cell_layers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/map/map_tiles.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/map/tile_planes.hpp"

namespace scanloom {
namespace {

class LevelInCells {
 public:
  explicit LevelInCells(TileMap& map) : map_(map), grid_(map.projection.tile.w) {
    limits::check(map.size.area(), limits::map_cells, "cells in a map");
    for (const Layer& layer : map.layers) names_.take(layer.name);
  }

  std::vector<Layer> layers_for(Layer layer) {
    if (layer.grid == 0) return {std::move(layer)};
    std::vector<Layer> made;
    if (layer.values.size().area() > 0) made.push_back(values_layer(layer));
    const int side = layer.loose_tiles.empty()
                         ? grid_
                         : tile_of(map_, layer.loose_tiles.front().gid).owner->tileset.tile.w;
    const Rect seen = Rect::of(*map_.canvas).moved(Point{} - nearest_pixel(layer.offset));
    std::erase_if(layer.loose_tiles, [&](const LooseTile& tile) {
      return intersect(Rect::at(tile.at, {side, side}), seen).empty();
    });
    std::vector<TilePlane> planes = tile_planes(layer.loose_tiles, side, grid_, map_.size);
    if (planes.empty() && layer.takes_tiles) planes.emplace_back();
    for (TilePlane& plane : planes) {
      Layer& part =
          made.emplace_back(alike(layer, &plane == planes.data() ? layer.name : names_.take(layer.name)));
      part.opacity *= plane.opacity;
      part.cells = std::move(plane.cells);
      if (!plane.loose.empty()) part.kind = LayerKind::objects;
      for (const LooseTile& tile : plane.loose)
        part.objects.push_back(
            {.at = to_real(tile.at + Point{0, side}), .size = to_real({side, side}), .gid = tile.gid});
    }
    return made;
  }

 private:
  static Layer alike(const Layer& layer, std::string name) {
    return {.name = std::move(name),
            .visible = layer.visible,
            .opacity = layer.opacity,
            .offset = layer.offset,
            .top_down = false,
            .extras = layer.extras};
  }

  Layer values_layer(const Layer& layer) {
    const Gid first =
        map_.tilesets.empty() ? 1 : map_.tilesets.back().first_gid + map_.tilesets.back().tileset.id_count();
    map_.tilesets.push_back(
        {first, "", tileset_of_values(layer.name + "_values", {layer.grid, layer.grid}, layer.value_kinds)});
    std::map<int, Gid> gids;
    for (Gid gid = first; const CellValue& kind : layer.value_kinds) gids.try_emplace(kind.value, gid++);
    const int step = layer.grid / grid_;
    Grid<Gid> cells(map_.size);
    for (int y = 0; y < layer.values.height() && y * step < map_.size.h; ++y) {
      for (int x = 0; x < layer.values.width() && x * step < map_.size.w; ++x) {
        const auto gid = gids.find(layer.values[{x, y}]);
        if (gid != gids.end()) cells[{x * step, std::min((y + 1) * step, map_.size.h) - 1}] = gid->second;
      }
    }
    Layer made = alike(layer, names_.take(layer.name + "_values"));
    made.visible = false;
    made.cells = std::move(cells);
    return made;
  }

  TileMap& map_;
  int grid_;
  UniqueNames names_{UniqueNames::Of::keys};
};

void add_ldtk_arrays(const Layer& layer, std::vector<CellArray>& arrays, Diagnostics& warnings) {
  const Size cells = layer.area->size();
  const Size tile{layer.grid, layer.grid};
  const bool int_grid = layer.values.size().area() > 0;
  if (int_grid) {
    arrays.push_back({layer.name, &layer, {}, tile, Grid<uint32_t>(cells)});
    std::ranges::copy(layer.values.cells(), arrays.back().cells.cells().begin());
  }
  std::vector<LooseTile> tiles;
  int64_t off_grid = 0;
  for (const LooseTile& loose : layer.loose_tiles) {
    if (loose.at.x % layer.grid != 0 || loose.at.y % layer.grid != 0) {
      ++off_grid;
    } else if (cells.contains({loose.at.x / layer.grid, loose.at.y / layer.grid})) {
      tiles.push_back({loose.at, loose.gid});
    }
  }
  if (off_grid > 0)
    warnings.warn(fmt::format("{}: an array has no place for {} off the grid", layer_name(layer),
                              counted(off_grid, "tile")));
  std::vector<TilePlane> planes = tile_planes(tiles, layer.grid, layer.grid, cells);
  if (planes.empty() && layer.takes_tiles) planes.push_back({1, Grid<Gid>(cells)});
  for (TilePlane& plane : planes)
    arrays.push_back(
        {int_grid ? layer.name + "_tiles" : layer.name, &layer, {}, tile, std::move(plane.cells)});
}

/// All the layers of an infinite map span the same cells.
Rect array_area(const TileMap& map) {
  if (!map.infinite) return Rect::of(map.size);
  Rect used;
  for_each_layer(map.layers, [&](const Layer& layer) { used = unite(used, layer.cells.bounds()); });
  limits::check(used.size().area(), limits::map_cells, "cells in a layer");
  return used.empty() ? Rect{0, 0, 1, 1} : used;
}

}  // namespace

Tileset tileset_of_values(std::string name, Size tile, const std::vector<CellValue>& kinds) {
  constexpr int columns = 16;
  const int count = std::max(1, static_cast<int>(kinds.size()));
  Tileset tileset{std::move(name), tile};
  Image sheet(ImageLayout{{std::min(count, columns) * tile.w, (count + columns - 1) / columns * tile.h}});
  for (int id = 0; const CellValue& kind : kinds) {
    paste(filled_image(tile, kind.color), sheet, tileset.tile_area(id, sheet.size()).corner());
    tileset.tiles.push_back({.id = id++, .type = kind.name, .properties = {{"value", kind.value}}});
  }
  tileset.image.size = sheet.size();
  tileset.image.pixels = std::make_shared<const Image>(std::move(sheet));
  return tileset;
}

TileMap with_tiles_in_cells(TileMap level, Diagnostics& warnings) {
  LevelInCells maker(level);
  std::vector<Layer> layers;
  for (Layer& layer : level.layers)
    std::ranges::move(maker.layers_for(std::move(layer)), std::back_inserter(layers));
  level.layers = std::move(layers);
  const Size whole{level.size.w * level.projection.tile.w, level.size.h * level.projection.tile.h};
  if (whole != *level.canvas) {
    warnings.warn(fmt::format("a Tiled map is whole cells, so {}x{} pixels became {}x{}", level.canvas->w,
                              level.canvas->h, whole.w, whole.h));
  }
  level.canvas.reset();
  return level;
}

std::vector<CellArray> cell_arrays(const TileMap& map, Diagnostics& warnings) {
  std::vector<CellArray> arrays;
  const Rect area = array_area(map);
  int64_t stored = 0;
  for_each_layer(map.layers, [&](const Layer& layer) {
    if (layer.grid > 0) return add_ldtk_arrays(layer, arrays, warnings);
    if (layer.kind != LayerKind::tiles) return;
    limits::check(stored += area.size().area(), limits::map_total_cells, "cells in all layers");
    CellArray& array = arrays.emplace_back(
        CellArray{layer.name, &layer, area.corner(), map.projection.tile, Grid<uint32_t>(area.size())});
    for (int y = 0; y < area.h; ++y) {
      for (int x = 0; x < area.w; ++x) array.cells[{x, y}] = layer.cells.at(area.corner() + Point{x, y});
    }
  });
  UniqueNames names(UniqueNames::Of::files);
  for (CellArray& array : arrays) {
    std::ranges::replace(array.name, '/', '_');
    array.name = names.take(safe_file_name(array.name));
  }
  return arrays;
}

}  // namespace scanloom
