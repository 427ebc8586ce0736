#pragma once

#include <string>

#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// TMX and TSX, or TMJ and TSJ.
enum class TiledSyntax { xml, json };

/// A map that Tiled 1.8 and later open. Tile layers are base64 with zlib, and images are given by path.
std::string encode_tiled_map(const TileMap& map, TiledSyntax syntax);
std::string encode_tiled_tileset(const Tileset& tileset, TiledSyntax syntax);

}  // namespace scanloom
