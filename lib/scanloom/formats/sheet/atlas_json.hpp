#pragma once

// The sheet JSON of TexturePacker and Aseprite, which PixiJS and Phaser load:
//
//   { "frames": { KEY: { "frame": {x, y, w, h}, "rotated", "trimmed", "spriteSourceSize": {x, y, w, h},
//                        "sourceSize": {w, h}, "duration", "anchor": {x, y} } },
//     "animations": { NAME: [KEY, ...] },
//     "meta": { "image", "size": {w, h}, "scale", "frameTags", "slices", "related_multi_packs": [PATH, ...] }
//     }
//
// In the array form `frames` is a list, and each entry has its key as `filename`. Phaser's own form has all
// the pages in one file: { "textures": [ { "image", "size", "scale", "frames": [...] } ] }.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/model/sheet/atlas.hpp"

namespace scanloom {

/// Whether a document is meant as a sheet, sound or not.
bool is_atlas_json(const Json& document);

/// The pages that the document itself holds, in any of the forms. Other tools write it too, so unknown keys
/// are passed over.
std::vector<AtlasPage> decode_atlas_pages(const Json& document, Diagnostics& warnings);

/// Whether encode_atlas_page wrote it.
bool is_own_atlas(const Json& document);

/// The hash form. An animation that is a run of this page's frames is also given as a frame tag.
Json encode_atlas_page(const AtlasPage& page);

}  // namespace scanloom
