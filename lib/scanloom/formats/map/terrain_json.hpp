#pragma once

// terrain.json:
//
//   { "version": 1, "layout": "precedence", "iso": false, "tile": [32, 32], "variants": 1,
//     "base": "terrain.base.png",
//     "terrains": [ { "name": "water" }, { "name": "sand", "image": "sand.png" }, ... ] }

#include "scanloom/base/json.hpp"
#include "scanloom/model/map/terrain_set.hpp"

namespace scanloom {

TerrainSet decode_terrain_set(const Json& document);
Json encode_terrain_set(const TerrainSet& set);

}  // namespace scanloom
