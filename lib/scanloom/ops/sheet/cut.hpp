#pragma once

// Cuts a picture into frames: by a grid, by a tileset's tiles or by an atlas's rectangles.

#include <vector>

#include "scanloom/model/rows.hpp"
#include "scanloom/model/sheet/atlas.hpp"
#include "scanloom/model/sheet/tile_sheet.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// A rectangle of a picture. What lies outside it is transparent, in RGBA if its own kind cannot be.
Image cut_area(const Image& image, Rect area);

/// The cells of each frame, by rows. A frame that is no whole number of cells is an Error.
std::vector<Frame> cut_grid(const std::vector<Frame>& frames, Size cell);

/// One anchored frame for each tile of `sheet`, whose picture is `image`.
Sprite cut_tiles(const Image& image, const TileSheet& sheet);

/// A sheet's frame as it was before packing: upright, untrimmed, named by its key, and with its anchor in
/// whole pixels. A frame that lies outside the sheet is an Error.
Frame cut_atlas_frame(const Image& sheet, const AtlasFrame& frame);

/// cut_tiles for a sheet whose tiles go by rows, without holding the picture. `take` gets them in order, some
/// at a time, with the number of the first.
void cut_tiles_in_turn(RowSource& rows, const TileSheet& sheet, Workers& workers,
                       const std::function<void(size_t, std::vector<Frame>)>& take);

}  // namespace scanloom
