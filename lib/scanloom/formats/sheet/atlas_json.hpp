#pragma once

// The sheet JSON of TexturePacker and Aseprite, which PixiJS and Phaser load:
//
//   { "frames": { KEY: { "frame": {x, y, w, h}, "rotated", "trimmed", "spriteSourceSize": {x, y, w, h},
//                        "sourceSize": {w, h}, "duration", "anchor": {x, y} } },
//     "animations": { NAME: [KEY, ...] },
//     "meta": { "image", "size": {w, h}, "frameTags": [{name, from, to, direction}],
//               "related_multi_packs": [PATH, ...] } }
//
// In the array form `frames` is a list, and each entry has its key as `filename`.

#include "scanloom/base/json.hpp"
#include "scanloom/model/sheet/atlas.hpp"

namespace scanloom {

/// Whether a document is meant as a sheet, sound or not.
bool is_atlas_json(const Json& document);

/// Reads the hash or the array form. Other tools write it too, so unknown keys are passed over.
AtlasPage decode_atlas_page(const Json& document);

/// The hash form. An animation that is a run of this page's frames is also given as a frame tag.
Json encode_atlas_page(const AtlasPage& page);

}  // namespace scanloom
