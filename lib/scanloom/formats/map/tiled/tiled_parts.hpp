#pragma once

// The parts that Tiled's maps, tilesets and templates share.

#include "scanloom/formats/map/tiled/tiled_node.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

Properties read_tiled_properties(const TiledNode& owner);
/// The image of a tileset, a tile or an image layer; empty when it has none.
ImageReference read_tiled_image(const TiledNode& owner);
/// Of an object or a tile: its `type`, which Tiled 1.9 alone calls `class`.
std::string read_tiled_type(const TiledNode& owner);
/// A tileset as a map or template lists it: embedded, or by its file.
MapTileset read_listed_tileset(const TiledNode& node);

/// The cells of a tile layer. Adds the cells that it stores to `total_cells`, which is held to the limit.
Cells read_tiled_cells(const TiledNode& layer, const TileMap& map, int64_t& total_cells);

}  // namespace scanloom
