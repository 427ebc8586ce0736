#pragma once

// Tiled has one tile size and one offset for a whole tileset, and before version 1.9 no rectangle for each
// tile. So the tiles are padded to one size, with all their anchors on the same pixel.

#include "scanloom/model/map/tileset.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

struct AnchoredTileset {
  /// Tile ids are the frames' positions. The caller sets `name` and `image.path`.
  Tileset tileset;
  /// The picture to save at `tileset.image.path`. It is indexed when the frames share a palette that has a
  /// transparent entry.
  Image sheet;
};

/// In any projection, a tile object of the tileset's tile size has its frame's anchor at its position; in a
/// tile layer, the anchor is at the bottom-left corner of the cell's box. A frame without one has (0,0).
/// With `even_sides` a tile's middle is a whole pixel, for engines that place sprites by it.
AnchoredTileset anchored_tileset(const std::vector<Frame>& frames, bool even_sides = false);

}  // namespace scanloom
