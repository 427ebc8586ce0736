#pragma once

#include <string>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// TMX and TSX, or TMJ and TSJ.
enum class TiledSyntax { xml, json };

/// A map that Tiled 1.8 and later open. Images are given by path. Tile layers are base64 with zlib
/// when `compressed`, and else CSV or arrays.
void write_tiled_map(const TileMap& map, TiledSyntax syntax, bool compressed, const ByteSink& sink);
std::string encode_tiled_map(const TileMap& map, TiledSyntax syntax, bool compressed = false);
std::string encode_tiled_tileset(const Tileset& tileset, TiledSyntax syntax);

}  // namespace scanloom
