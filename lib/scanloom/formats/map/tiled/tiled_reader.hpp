#pragma once

// Tiled's files, as XML or JSON, whichever the content is. The files that they refer to are left as paths.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

bool looks_like_xml(ByteView bytes);
/// Whether a JSON document means to be a Tiled map, sound or not.
bool is_tiled_map(const Json& document);

TileMap decode_tiled_map(ByteView bytes, Diagnostics& warnings);
TileMap decode_tiled_map(const Json& document, Diagnostics& warnings);
/// A map or tileset as JSON, without its cells and without what says only how the file is stored.
Json tiled_outline(ByteView bytes);

Tileset decode_tiled_tileset(ByteView bytes);
ObjectTemplate decode_tiled_template(ByteView bytes);

}  // namespace scanloom
