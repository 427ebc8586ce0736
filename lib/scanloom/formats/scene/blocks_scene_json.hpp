#pragma once

// { "view": "blocks", "size": [w, h], "background", "heightmap": PATH, "max-side", "normalize",
//   "fov", "height-scale",
//   "camera": "intro", "player", "iso" or { "at": [x, y, z], "look-at": [x, y, z] or "angle" and "pitch" },
//   "marks", "cubes", "shadows", "antialias" }

#include "scanloom/base/json_field.hpp"
#include "scanloom/model/scene/blocks_scene.hpp"

namespace scanloom {

BlocksScene decode_blocks_scene(const JsonField& root);

}  // namespace scanloom
