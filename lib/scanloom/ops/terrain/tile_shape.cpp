#include "scanloom/ops/terrain/tile_shape.hpp"

#include <algorithm>

namespace scanloom {
namespace {

/// Where a diamond's pixel lies on its `side` x `side` texture, in quarters of a texel.
Point diamond_quarter_texels(Point pixel, int side) {
  const int down = 4 * (pixel.y + 1);
  const int across = 2 * (pixel.x - side) + 1;
  return {down + across, down - across};
}

/// Half the pixels in a row of a diamond.
int diamond_half_row(int y, int side) {
  return std::min({2 * (y + 1), 2 * (side - 1 - y + side % 2), side});
}

int ground_fraction(int part, int whole) {
  return static_cast<int>(int64_t{std::clamp(part, 0, whole)} * ground_unit / whole);
}

}  // namespace

bool TileShape::contains(Point pixel) const {
  return nearest_inside(pixel) == pixel;
}

Point TileShape::nearest_inside(Point pixel) const {
  if (!iso) return {std::clamp(pixel.x, 0, texture.w - 1), std::clamp(pixel.y, 0, texture.h - 1)};
  const int side = texture.w;
  const int y = std::clamp(pixel.y, 0, side - 2 + side % 2);
  const int half = diamond_half_row(y, side);
  return {std::clamp(pixel.x, side - half, side + half - 1), y};
}

Point TileShape::ground_at(Point pixel) const {
  if (!iso) return {ground_fraction(pixel.x, texture.w - 1), ground_fraction(pixel.y, texture.h - 1)};
  const Point quarters = diamond_quarter_texels(pixel, texture.w);
  return {ground_fraction(quarters.x, 4 * texture.w), ground_fraction(quarters.y, 4 * texture.w)};
}

Point TileShape::texel_at(Point pixel) const {
  if (!iso) return pixel;
  // Pixels fall in pairs on every other texel; half a texel's shift parts each pair.
  const Point quarters = diamond_quarter_texels(pixel, texture.w);
  return {floor_mod(floor_div(quarters.x - 2, 4), texture.w), floor_mod(floor_div(quarters.y, 4), texture.w)};
}

}  // namespace scanloom
