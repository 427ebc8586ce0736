#include "scanloom/render/map/tile_placement.hpp"

#include <cmath>

#include "scanloom/base/trigonometry.hpp"

namespace scanloom {
namespace {

/// A texture on the screen: its centre, and how far one texel to the right and one down go.
struct TilePose {
  RealPoint centre;
  RealPoint across;
  RealPoint down;
};

TilePose pose_of_tile(Size texels, const Tileset& tileset, const TilePlacement& placement) {
  const RealPoint size = placement.size;
  RealPoint scale{size.x / texels.w, size.y / texels.h};
  if (tileset.keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  TilePose pose{placement.corner + RealPoint{tileset.offset.x * scale.x + size.x / 2,
                                             tileset.offset.y * scale.y + size.y / 2},
                {scale.x, 0},
                {0, scale.y}};
  const auto has = [&](Gid flag) { return (placement.gid & flag) != 0; };
  if (has(gid_transpose) && !placement.hexagonal) {
    // The bottom-left stays where it is.
    const double shift = (size.y - size.x) / 2;
    pose = {pose.centre + RealPoint{shift, shift}, {0, scale.x}, {scale.y, 0}};
  }
  const double sixths =
      placement.hexagonal ? (has(gid_transpose) ? 60 : 0) + (has(gid_turn_120) ? 120 : 0) : 0;
  for (RealPoint* axis : {&pose.across, &pose.down}) {
    const RealPoint flipped{has(gid_flip_x) ? -axis->x : axis->x, has(gid_flip_y) ? -axis->y : axis->y};
    *axis = turned_by(flipped, sixths + placement.rotation);
  }
  if (placement.rotation != 0)
    pose.centre = placement.pivot + turned_by(pose.centre - placement.pivot, placement.rotation);
  return pose;
}

/// The pixels whose centres lie in the box around the posed texture.
Rect posed_area(const TilePose& pose, Size texels) {
  const RealPoint half{(std::abs(pose.across.x) * texels.w + std::abs(pose.down.x) * texels.h) / 2,
                       (std::abs(pose.across.y) * texels.w + std::abs(pose.down.y) * texels.h) / 2};
  const Point first = nearest_pixel(pose.centre - half);
  const Point extent = nearest_pixel(pose.centre + half) - first;
  return {first.x, first.y, extent.x, extent.y};
}

/// Nothing when the pose needs a warp. Qt samples a mirrored tile that lies on half a pixel one texel early,
/// so that needs one too.
std::optional<Flips> flips_of_pose(const TilePose& pose, Rect area) {
  const auto is_unit = [](RealPoint axis) { return axis.x * axis.y == 0 && std::abs(axis.x + axis.y) == 1; };
  if (!is_unit(pose.across) || !is_unit(pose.down)) return std::nullopt;
  const Flips flips{pose.across.x == 0, pose.across.x + pose.down.x < 0, pose.across.y + pose.down.y < 0};
  const RealPoint rounding = RealPoint{area.x + area.w / 2.0, area.y + area.h / 2.0} - pose.centre;
  if ((flips.x && rounding.x == 0.5) || (flips.y && rounding.y == 0.5)) return std::nullopt;
  return flips;
}

Warp warp_of_pose(const TilePose& pose, Size texels, Point corner) {
  const double determinant = pose.across.x * pose.down.y - pose.across.y * pose.down.x;
  Warp warp{.du_dx = pose.down.y / determinant,
            .du_dy = -pose.down.x / determinant,
            .dv_dx = -pose.across.y / determinant,
            .dv_dy = pose.across.x / determinant};
  const RealPoint first = to_real(corner) + RealPoint{0.5, 0.5} - pose.centre;
  warp.u = texels.w / 2.0 + first.x * warp.du_dx + first.y * warp.du_dy;
  warp.v = texels.h / 2.0 + first.x * warp.dv_dx + first.y * warp.dv_dy;
  warp.clamps = pose.across.x == 0 || pose.across.y == 0;
  return warp;
}

}  // namespace

RealPoint turned_by(RealPoint p, double degrees) {
  if (degrees == 0) return p;
  const double c = cos_degrees(degrees);
  const double s = sin_degrees(degrees);
  return {p.x * c - p.y * s, p.x * s + p.y * c};
}

DrawItem place_tile(const Texture& texture, const Tileset& tileset, const TilePlacement& placement) {
  // A thinner sliver would overflow the warp's fixed point.
  constexpr double thinnest = 1.0 / 16;
  DrawItem item{&texture};
  if (std::min(std::abs(placement.size.x), std::abs(placement.size.y)) < thinnest) return item;
  const TilePose pose = pose_of_tile(texture.size(), tileset, placement);
  item.area = posed_area(pose, texture.size());
  if (item.area.empty()) return item;
  if (const std::optional<Flips> flips = flips_of_pose(pose, item.area)) {
    item.flips = *flips;
  } else {
    item.warp = warp_of_pose(pose, texture.size(), item.area.corner());
  }
  return item;
}

}  // namespace scanloom
