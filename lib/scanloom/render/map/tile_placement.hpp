#pragma once

// Where a tile's pixels go when it is flipped, scaled or turned, by the rules of Tiled and of Qt's painter.

#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/render/draw/draw_item.hpp"

namespace scanloom {

struct TilePlacement {
  /// The box that the tile is stretched to fill, before its tileset's offset and any turn.
  RealPoint corner;
  RealPoint size;
  /// Only its flags count.
  Gid gid = 0;
  /// The flags turn the tile by sixths, instead of transposing it.
  bool hexagonal = false;
  /// A last turn, in degrees clockwise about `pivot`.
  double rotation = 0;
  RealPoint pivot = {};
};

/// Clockwise on the screen, about (0,0).
RealPoint turned_by(RealPoint p, double degrees);

/// An item with its texture, area, flips and warp set. The area is empty when no pixel is drawn.
DrawItem place_tile(const Texture& texture, const Tileset& tileset, const TilePlacement& placement);

}  // namespace scanloom
