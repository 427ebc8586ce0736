#pragma once

// Our tileset JSON:
//
//   { "image": "props.png", "transparent": "#ff00ff",
//     "tiles": [ { "x": 1, "y": 1, "w": 16, "h": 24, "anchor": [8, 23] }, ... ] }

#include "scanloom/base/json.hpp"
#include "scanloom/model/sheet/tile_sheet.hpp"

namespace scanloom {

/// Whether a document is meant as one of ours, rather than as an atlas, a scene or a Tiled tileset.
bool is_tile_sheet(const Json& document);

TileSheet decode_tile_sheet(const Json& document);
Json encode_tile_sheet(const TileSheet& sheet);

}  // namespace scanloom
