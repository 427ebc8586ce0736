#pragma once

// Sheets of transitions as Tiled's tilesets. A TerrainSet's paths go into them as they are.

#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// A Tiled tileset over a picture of `grid` tiles.
Tileset grid_tileset(std::string name, std::string image, Size tile, Size grid, bool iso);
Tileset base_tileset(const TerrainSet& set);
/// The tileset over a terrain's sheet.
Tileset overlay_tileset(const TerrainSet& set, const Terrain& terrain);

/// Adds the tileset after the map's others, under a name that none of them has, and returns it with its first
/// id.
const MapTileset& append_tileset(TileMap& map, MapTileset tileset);

/// The tileset to paint with in Tiled, over the picture that stacked_sheets makes. Its tiles name their
/// terrain and mask, and in the blob and dual layouts each terrain has a Wang set, shown in its entry of
/// `colors`.
Tileset editor_tileset(const TerrainSet& set, std::string image, const std::vector<Rgba>& colors);

/// Gives each tile of a road or river tileset its `connections` mask, and a flag for each side.
void add_direction_flags(Tileset& tileset);
/// The Wang set that paints a road or river tileset of that many tiles.
WangSet road_wang_set(const std::string& name, Rgba color, int tile_count);

}  // namespace scanloom
