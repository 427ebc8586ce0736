#pragma once

// A level script; docs/formats/level.md has every key.
//
//   { "terrain": "terrain/terrain.json",
//     "legend": { "~": { "terrain": "water", "solid": true }, "g": "grass" },
//     "rows": [ "~~~~", "~gg~", "~~~~" ],
//     "roads": [ { "tileset": "road.json", "through": [ [1, 1], [2, 1] ] } ],
//     "objects": [ { "tileset": "props.json", "tile": 0, "cell": [2, 1] } ],
//     "start": [1, 1], "goals": [ [2, 1] ] }

#include "scanloom/base/json.hpp"
#include "scanloom/model/map/level.hpp"

namespace scanloom {

/// `seed` takes the place of the script's.
Level decode_level(const Json& document, std::optional<int> seed = {});

}  // namespace scanloom
