#pragma once

// Where walls and billboards land on the screen, as in Wolfenstein-style engines whose rays are spread evenly
// by angle. docs/formats/scenes.md gives the formulas and a worked example.

#include <limits>
#include <optional>
#include <vector>

#include "scanloom/model/scene/raycast_scene.hpp"

namespace scanloom {

/// The camera at one instant.
struct RaycastEye {
  RealPoint at;
  double angle = 0;
  /// Degrees from one column to the next.
  double step = 0;
  /// The distance of the projection plane, in pixels.
  double plane = 0;
};

/// A camera outside the grid or inside a wall is an Error.
RaycastEye raycast_eye(const RaycastScene& scene, int64_t time);

/// What one column's ray meets.
struct WallHit {
  /// Along the camera's direction, which takes out the fisheye. Infinite when the ray leaves the grid.
  double depth = std::numeric_limits<double>::infinity();
  /// As in RaycastScene::grid: 0 when there is no wall.
  int wall = 0;
  Point cell;
  bool north_or_south = false;
  /// How far across the face, from 0 at its left as it is seen to 1 at its right.
  double across = 0;
  /// The wall's rows, unclipped, with `bottom` outside it.
  int top = 0;
  int bottom = 0;
};

WallHit cast_ray(const RaycastScene& scene, const RaycastEye& eye, int column);

enum class DropReason { too_near, behind, too_small, out_of_view };

struct BillboardPlace {
  double distance = 0;
  /// From the camera's direction, in [-180, 180).
  double angle = 0;
  /// Along the camera's direction, as WallHit::depth is.
  double depth = 0;
  /// Of its centre.
  double column = 0;
  /// In pixels. These and `box` are 0 for a sprite that is too near or behind.
  double width = 0;
  double height = 0;
  /// Unclipped.
  Rect box;
  /// A position in Billboard::views.
  int view = 0;
  std::optional<DropReason> dropped;
};

BillboardPlace place_billboard(const RaycastScene& scene, const RaycastEye& eye, const Billboard& sprite,
                               int64_t time);

}  // namespace scanloom
