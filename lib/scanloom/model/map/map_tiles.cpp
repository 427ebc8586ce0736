#include "scanloom/model/map/map_tiles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

std::optional<TileUse> find_use_in_layer(const Layer& layer, const std::function<bool(Gid)>& wanted) {
  std::optional<TileUse> use;
  // Layers repeat a few tiles, so the ids that were turned down last are not asked about again.
  std::array<Gid, 1024> passed{};
  const auto is_wanted = [&](Gid gid) {
    const Gid id = gid & gid_id_mask;
    return id != 0 && std::exchange(passed[id % passed.size()], id) != id && !use && wanted(id);
  };
  layer.cells.for_each_block([&](Point corner, const Grid<Gid>& block) {
    const auto found = std::ranges::find_if(block.cells(), is_wanted);
    if (found == block.cells().end()) return;
    const auto index = static_cast<int>(found - block.cells().begin());
    const Point cell = corner + Point{index % block.width(), index / block.width()};
    use = {*found, layer_name(layer) + ", " + cell_name(cell)};
  });
  for_each_object(layer, [&](const MapObject& object) {
    if (is_wanted(object.gid)) use = {object.gid, fmt::format("{}, object {}", layer_name(layer), object.id)};
  });
  return use;
}

std::string tileset_extent_text(const Tileset& tileset) {
  if (tileset.image.empty()) return "which has no image with that id";
  return fmt::format("whose image of {}x{} holds {}", tileset.image.size.w, tileset.image.size.h,
                     counted(tileset.id_count(), "tile"));
}

std::string tile_place(const Tileset& tileset, int id) {
  return fmt::format("tileset \"{}\", tile {}", tileset.name, id);
}

}  // namespace

std::string layer_name(const Layer& layer) {
  return fmt::format("layer \"{}\"", layer.name);
}

std::string cell_name(Point cell) {
  return fmt::format("cell ({},{})", cell.x, cell.y);
}

MapTile tile_of(const TileMap& map, Gid gid) {
  const Gid id = gid & gid_id_mask;
  const auto after = std::ranges::upper_bound(map.tilesets, id, {}, &MapTileset::first_gid);
  if (after == map.tilesets.begin()) return {};
  const MapTileset& owner = *std::prev(after);
  return {&owner, static_cast<int>(id - owner.first_gid)};
}

bool has_tile(const Tileset& tileset, int id) {
  if (!tileset.image.empty() && id < tileset.id_count()) return true;
  const Tile* tile = tileset.find(id);
  return tile != nullptr && !tile->image.empty();
}

std::optional<TileUse> find_tile_use(const TileMap& map, const std::function<bool(Gid)>& wanted) {
  std::optional<TileUse> use;
  for_each_layer(map.layers, [&](const Layer& layer) {
    if (!use) use = find_use_in_layer(layer, wanted);
  });
  return use;
}

std::optional<Error> picture_fault(const Tileset& tileset, int id) {
  const Tile* tile = tileset.find(id);
  if (tileset.fault || tile == nullptr) return tileset.fault;
  const Rect area = tile->area;
  const Size image = tile->image.size;
  if (tile->fault || tile->image.empty() || area.empty() || Rect::of(image).contains(area))
    return tile->fault;
  return Error(fmt::format("{}x{} at {},{} is outside its image of {}x{}", area.w, area.h, area.x, area.y,
                           image.w, image.h))
      .at(tile_place(tileset, id));
}

std::optional<Error> tile_fault(const Tileset& tileset, int id) {
  const Tile* tile = tileset.find(id);
  if (std::optional<Error> own = picture_fault(tileset, id); own || tile == nullptr) return own;
  for (const TileFrame& frame : tile->animation) {
    if (std::optional<Error> shown = picture_fault(tileset, frame.tile)) return shown;
    if (has_tile(tileset, frame.tile)) continue;
    return Error(fmt::format("its animation shows tile {} of the tileset, {}", frame.tile,
                             tileset_extent_text(tileset)))
        .at(tile_place(tileset, id))
        .hint("remove that frame");
  }
  return std::nullopt;
}

void check_used_tiles(const TileMap& map) {
  const std::optional<TileUse> use = find_tile_use(map, [&](Gid gid) {
    const MapTile tile = tile_of(map, gid);
    return tile.owner == nullptr || !has_tile(tile.owner->tileset, tile.id) ||
           tile_fault(tile.owner->tileset, tile.id);
  });
  if (!use) return;
  const MapTile tile = tile_of(map, use->gid);
  if (const auto fault = tile.owner == nullptr ? std::nullopt : tile_fault(tile.owner->tileset, tile.id))
    throw Error(fault->what()).at(use->place);
  const std::string why =
      tile.owner == nullptr ? "in no tileset"
                            : fmt::format("tile {} of the tileset \"{}\", {}", tile.id,
                                          tile.owner->tileset.name, tileset_extent_text(tile.owner->tileset));
  throw Error(fmt::format("the id {} is {}", use->gid & gid_id_mask, why))
      .at(use->place)
      .hint("restore the tile, or erase it from the map");
}

void warn_of_tile_faults(const Tileset& tileset, const std::string& file, Diagnostics& warnings) {
  const auto warn = [&](const std::string& unused, const std::optional<Error>& fault) {
    if (fault) warnings.warn(fmt::format("{}: {}; {} is not in use", file, fault->what(), unused));
  };
  if (tileset.fault) return warn(fmt::format("the tileset \"{}\"", tileset.name), tileset.fault);
  for (const Tile& tile : tileset.tiles) warn(fmt::format("tile {}", tile.id), tile_fault(tileset, tile.id));
}

}  // namespace scanloom
