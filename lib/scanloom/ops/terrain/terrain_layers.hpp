#pragma once

// Laying a TerrainSet's tiles on a map. Its paths go into the map as they are.

#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Adds the tilesets, and the layers that are not empty, that blend the terrains above a ground layer. The
/// map's first tileset is the base tiles. In the dual layout, each cell's terrain is that of its north-west
/// corner. Where the square ground tiles would show through the blobs or duals, the ground is hidden and
/// serves only as data.
void add_transition_layers(TileMap& map, TerrainSet set, const Grid<uint8_t>& terrains, uint64_t seed);

/// The same with dual tiles on the points where the cells meet, half a tile off them. Their layers have a row
/// and a column more than the map.
void add_dual_layers(TileMap& map, TerrainSet set, const Grid<uint8_t>& terrains, uint64_t seed);

}  // namespace scanloom
