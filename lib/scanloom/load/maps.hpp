#pragma once

// Tiled's maps and tilesets with all that they refer to. Images come with their pixels and real sizes.

#include "scanloom/load/images.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Every tileset is filled in, every template is applied, and every tile id is known to be good.
TileMap load_map(Loader& loader, const std::string& path, const ImageReadOptions& options = {});
/// The same for a map that has been read from `path` already.
TileMap complete_map(Loader& loader, const std::string& path, TileMap map,
                     const ImageReadOptions& options = {});

/// A TSX or TSJ file.
Tileset load_tiled_tileset(Loader& loader, const std::string& path, const ImageReadOptions& options = {});

}  // namespace scanloom
