#pragma once

#include "scanloom/model/sheet/tile_sheet.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The picture with alpha 0 wherever it has exactly the colour `key`, which those pixels keep. An indexed
/// picture keeps its indices; any other becomes RGBA at its own depth.
Image with_color_key(Image image, Rgba key);

/// One anchored frame for each tile of `sheet`, whose picture is `image`.
Sprite cut_tiles(const Image& image, const TileSheet& sheet);

}  // namespace scanloom
