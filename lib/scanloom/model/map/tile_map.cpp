#include "scanloom/model/map/tile_map.hpp"

#include <cmath>

#include "scanloom/base/limits.hpp"

namespace scanloom {

Point nearest_pixel(RealPoint position) {
  const auto nearest = [](double value) {
    constexpr double farthest = 4.0 * limits::coordinate;
    return static_cast<int>(std::floor(std::clamp(value, -farthest, farthest) + 0.5));
  };
  return {nearest(position.x), nearest(position.y)};
}

RealPoint object_to_pixel(const Projection& projection, RealPoint position) {
  if (projection.kind != ProjectionKind::diamond) return position;
  const double w = projection.tile.w;
  const double h = projection.tile.h;
  // In Tiled's order of operations, which decides how a position on half a pixel rounds.
  const RealPoint cell{position.x / h, position.y / h};
  return {(cell.x - cell.y) * w / 2 + w / 2, (cell.x + cell.y) * h / 2};
}

RealPoint pixel_to_object(const Projection& projection, RealPoint pixel) {
  if (projection.kind != ProjectionKind::diamond) return pixel;
  const double w = projection.tile.w;
  const double across = (pixel.x - w / 2) * projection.tile.h / w;
  return {pixel.y + across, pixel.y - across};
}

}  // namespace scanloom
