#pragma once

#include "scanloom/model/sheet/atlas.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// A sheet's frame as it was before packing: upright, untrimmed, named by its key, and with its anchor in
/// whole pixels. A frame that lies outside the sheet is an Error.
Frame cut_atlas_frame(const Image& sheet, const AtlasFrame& frame);

}  // namespace scanloom
