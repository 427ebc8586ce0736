#pragma once

// The parts that Tiled's maps, tilesets and templates share.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/formats/map/tiled/tiled_node.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

Properties read_tiled_properties(const TiledNode& owner);
/// The image of a tileset, a tile or an image layer; empty when it has none.
ImageReference read_tiled_image(const TiledNode& owner);
/// Of an object or a tile: its `type`, which Tiled 1.9 alone calls `class`.
std::string read_tiled_type(const TiledNode& owner);
int read_tiled_tile_id(const TiledNode& tile);
/// A tileset as a map or template lists it: embedded, or by its file.
MapTileset read_listed_tileset(const TiledNode& node);

MapObject read_tiled_object(const TiledNode& node, std::optional<Error>& unread);
/// An object layer or an image layer; or all that a tile layer or a group says of itself.
Layer read_tiled_layer(const TiledNode& node, LayerKind kind, Diagnostics& warnings);
/// Those of any version, and the terrains that came before them.
std::vector<WangSet> read_tiled_wang_sets(const TiledNode& tileset);

/// The cells of a tile layer. Adds the cells that it stores to `total_cells`, which is held to the limit.
Cells read_tiled_cells(const TiledNode& layer, const TileMap& map, int64_t& total_cells);
/// The cells that a tile layer of a finite map spans.
Rect read_tiled_layer_area(const TiledNode& layer, Size map);

}  // namespace scanloom
