#include "scanloom/ops/terrain/terrain_tilesets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/ops/terrain/tile_masks.hpp"

namespace scanloom {
namespace {

/// A Wang id goes clockwise from the top, as the bits of a blob mask do.
WangTile wang_tile_of(int tile, Neighbours around) {
  WangTile wang{tile};
  for (int n = 0; n < 4; ++n) {
    wang.colors[blob_side_shift(n)] = around.edges >> n & 1;
    wang.colors[blob_side_shift(n) + 1] = around.corners >> n & 1;
  }
  return wang;
}

Properties mask_properties(SheetLayout layout, int slot, Neighbours around) {
  if (layout == SheetLayout::blob) return {{"mask", blob_mask(around)}};
  if (layout == SheetLayout::dual) return {{"mask", dual_mask(around.corners)}};
  return {{slot < 16 ? "edges" : "corners", slot % 16}};
}

/// Gives `count` tiles from `first` on the terrain's animation, if it has one. A tile's frames are `step` ids
/// apart.
void animate_tiles(Tileset& tileset, const Terrain& terrain, int first, int count, int step) {
  for (int id = first; id < first + count && terrain.frames() > 1; ++id) {
    for (int frame = 0; frame < terrain.frames(); ++frame)
      tileset.describe(id).animation.push_back({id + frame * step, terrain.durations[frame]});
  }
}

int tiles_in_a_frame(const TerrainSet& set) {
  return static_cast<int>(sheet_grid(set.layout).area()) * set.variants;
}

/// Describes the sheet whose tiles start at id `first`.
void describe_stacked_sheet(Tileset& tileset, const TerrainSet& set, const WangColor& terrain, int first) {
  const bool blob = set.layout == SheetLayout::blob;
  const int whole = first + (blob ? blob_slot({all_sides, all_sides}) : dual_slot(all_sides));
  WangSet wang{
      terrain.name, blob ? WangKind::mixed : WangKind::corner, whole, {{terrain.name, terrain.color, whole}}};
  const auto slots = static_cast<int>(sheet_grid(set.layout).area());
  for (int n = 0; n < slots * set.variants; ++n) {
    const std::optional<Neighbours> around = slot_neighbours(set.layout, n % slots);
    if (!around) continue;
    tileset.tiles.push_back({.id = first + n,
                             .type = terrain.name,
                             .properties = mask_properties(set.layout, n % slots, *around)});
    wang.tiles.push_back(wang_tile_of(first + n, *around));
  }
  // An overlay takes two tiles on one cell, which the terrain brush cannot paint.
  if (set.layout != SheetLayout::precedence) tileset.wang_sets.push_back(std::move(wang));
}

}  // namespace

Tileset grid_tileset(std::string name, std::string image, Size tile, Size grid, bool iso) {
  Tileset tileset{std::move(name), tile, {std::move(image), {grid.w * tile.w, grid.h * tile.h}}};
  if (iso) tileset.isometric_grid = tile;
  return tileset;
}

Tileset base_tileset(const TerrainSet& set) {
  const auto count = static_cast<int>(set.terrains.size());
  Tileset tileset = grid_tileset("ground", set.base, set.tile, {count, set.most_frames()}, set.iso);
  for (int n = 0; n < count; ++n) animate_tiles(tileset, set.terrains[n], n, 1, count);
  return tileset;
}

Tileset overlay_tileset(const TerrainSet& set, const Terrain& terrain) {
  const Size grid = sheet_grid(set.layout);
  Tileset tileset = grid_tileset(terrain.name, terrain.image, set.tile,
                                 {grid.w, grid.h * set.variants * terrain.frames()}, set.iso);
  animate_tiles(tileset, terrain, 0, tiles_in_a_frame(set), tiles_in_a_frame(set));
  return tileset;
}

const MapTileset& append_tileset(TileMap& map, MapTileset tileset) {
  if (!map.tilesets.empty())
    tileset.first_gid = map.tilesets.back().first_gid + map.tilesets.back().tileset.id_count();
  limits::check(int64_t{tileset.first_gid} + tileset.tileset.id_count(), gid_id_mask,
                "tiles in all the tilesets");
  // Phaser finds a tileset by its name.
  const std::string name = tileset.tileset.name;
  const auto has_name = [&](const MapTileset& other) { return other.tileset.name == tileset.tileset.name; };
  for (int copy = 2; std::ranges::any_of(map.tilesets, has_name); ++copy)
    tileset.tileset.name = fmt::format("{} {}", name, copy);
  map.tilesets.push_back(std::move(tileset));
  return map.tilesets.back();
}

Tileset editor_tileset(const TerrainSet& set, std::string image, const std::vector<Rgba>& colors) {
  const Size grid = stack_grid(set);
  const auto count = static_cast<int>(set.terrains.size());
  Tileset tileset = grid_tileset("terrain", std::move(image), set.tile, grid, set.iso);
  for (int n = 0; n < count; ++n) tileset.tiles.push_back({.id = n, .type = set.terrains[n].name});
  for (int n = 1; n < count; ++n) {
    describe_stacked_sheet(tileset, set, {set.terrains[n].name, colors[n]}, stack_row(set, n) * grid.w);
    animate_tiles(tileset, set.terrains[n], stack_row(set, n) * grid.w, tiles_in_a_frame(set),
                  tiles_in_a_frame(set));
  }
  for (int n = 0; n < count; ++n)
    animate_tiles(tileset, set.terrains[n], n, 1, stack_base_rows(set) * grid.w);
  return tileset;
}

void add_direction_flags(Tileset& tileset) {
  const std::array<const char*, 4> side_names{"west", "north", "east", "south"};
  std::vector<Tile> tiles;
  for (int id = 0; id < tileset.id_count(); ++id) {
    const Tile* known = tileset.find(id);
    Tile tile = known != nullptr ? *known : Tile{id};
    Properties flags{{"connections", id % 16}};
    for (int side = 0; side < 4; ++side) flags.push_back({side_names[side], (id >> side & 1) != 0});
    std::erase_if(tile.properties, [&](const Property& old) { return find_property(flags, old.name); });
    tile.properties.insert(tile.properties.end(), flags.begin(), flags.end());
    tiles.push_back(std::move(tile));
  }
  tileset.tiles = std::move(tiles);
}

WangSet road_wang_set(const std::string& name, Rgba color, int tile_count) {
  WangSet wang{name, WangKind::edge, all_sides, {{name, color, all_sides}}};
  for (int id = 0; id < tile_count; ++id) wang.tiles.push_back(wang_tile_of(id, {id % 16, 0}));
  return wang;
}

}  // namespace scanloom
