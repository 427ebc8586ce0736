#pragma once

#include <array>

#include "scanloom/model/geometry.hpp"

namespace scanloom {

/// A cell's side in ground coordinates, the fixed point that fringes are shaped in.
constexpr int ground_unit = 1 << 14;

/// The distances to the cell's west, north, east and south sides.
constexpr std::array<int, 4> side_distances(Point ground) {
  return {ground.x, ground.y, ground_unit - ground.x, ground_unit - ground.y};
}

/// How a tile's pixels lie on the ground: a rectangle of the texture's size, or a 2N x N diamond.
struct TileShape {
  Size texture;
  bool iso = false;

  [[nodiscard]] Size size() const { return iso ? Size{2 * texture.w, texture.h} : texture; }
  /// Whether the pixel is part of the tile. A diamond of odd height is half a row fatter, because maps can
  /// only put it on whole rows.
  [[nodiscard]] bool contains(Point pixel) const;
  /// The pixel itself, or the tile's nearest one in the nearest row.
  [[nodiscard]] Point nearest_inside(Point pixel) const;
  /// From 0 to ground_unit, eastwards and southwards. A rectangle's outermost pixels lie on the cell's
  /// border, and so does whatever is outside the tile.
  [[nodiscard]] Point ground_at(Point pixel) const;
  /// The texture's pixel that shows here. A diamond shows each one exactly once.
  [[nodiscard]] Point texel_at(Point pixel) const;
};

}  // namespace scanloom
