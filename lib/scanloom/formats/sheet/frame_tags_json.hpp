#pragma once

// What Aseprite puts in a sheet's `meta`:
//
//   "frameTags": [ {name, from, to, direction, "repeat": "2"} ],
//   "slices": [ {name, "keys": [ {frame, "bounds": {x, y, w, h}, "center": {x, y, w, h}, "pivot": {x, y}} ]}
//   ]

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/model/sheet/atlas.hpp"

namespace scanloom {

/// Adds the tags and slices to a page that has its frames. Where the page has animations already, tags only
/// give them their repeat counts.
void read_tags_and_slices(const JsonField& meta, AtlasPage& page, Diagnostics& warnings);

/// Those of the page's animations that are a run of its frames.
Json frame_tags_json(const AtlasPage& page);
Json slices_json(const std::vector<Slice>& slices);
/// `{x, y, w, h}`
Json sheet_rect_json(Rect rect);

}  // namespace scanloom
