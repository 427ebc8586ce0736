// Rays step through the grid as in Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing".

#include "scanloom/render/raycast/raycast_geometry.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/trigonometry.hpp"

namespace scanloom {
namespace {

/// Rounds half up, and keeps what is very close to the camera within an int.
int nearest_screen_edge(double position) {
  constexpr double farthest = 1 << 29;
  return static_cast<int>(std::floor(std::clamp(position, -farthest, farthest) + 0.5));
}

/// A ray's progress along one axis, measured in cells.
struct RayAxis {
  double origin;
  double direction;
  int cell = static_cast<int>(origin);

  /// The length of ray at which it leaves `cell`. It is not summed step by step, so errors do not build up.
  [[nodiscard]] double exit_length() const {
    if (direction == 0) return std::numeric_limits<double>::infinity();
    return (cell + (direction > 0 ? 1 : 0) - origin) / direction;
  }
  [[nodiscard]] double within_cell(double length) const {
    return std::clamp(origin + length * direction - cell, 0.0, 1.0);
  }
};

int billboard_view(double bearing_to_sprite, double facing) {
  const double seen_from = wrap_degrees(bearing_to_sprite + 180 - facing);
  return floor_mod(3 + static_cast<int>(std::floor(seen_from / 45 + 0.5)), 8);
}

void project_billboard(const RaycastScene& scene, const RaycastEye& eye, const Billboard& sprite,
                       BillboardPlace& place) {
  // Past the view's edge the size stops growing, or a sprite beside the camera would fill the screen.
  const double sizing_depth = place.distance * cos_degrees(std::min(std::abs(place.angle), scene.fov / 2));
  place.width = sprite.width / sizing_depth * eye.plane;
  place.height = sprite.height / sizing_depth * eye.plane;
  const double row = scene.size.h / 2.0 - sprite.elevation / sizing_depth * eye.plane;
  const Point corner{nearest_screen_edge(place.column - place.width / 2),
                     nearest_screen_edge(row - place.height / 2)};
  place.box = Rect::at(corner, {nearest_screen_edge(place.column + place.width / 2) - corner.x,
                                nearest_screen_edge(row + place.height / 2) - corner.y});
  const double margin = place.width / 2 * eye.step;
  if (std::min(place.width, place.height) < 1) {
    place.dropped = DropReason::too_small;
  } else if (std::abs(place.angle) > scene.fov / 2 + margin) {
    place.dropped = DropReason::out_of_view;
  }
}

}  // namespace

RaycastEye raycast_eye(const RaycastScene& scene, int64_t time) {
  const RealPoint at = scene.camera.motion.at(time);
  const auto refusal = [&](const std::string& fault) {
    const bool has_moved = at != scene.camera.motion.start;
    return Error(fmt::format("({:g}, {:g}){} is {}", at.x, at.y,
                             has_moved ? fmt::format(", reached at {} ms,", time) : "", fault))
        .at("camera")
        .hint(fmt::format("positions are in world units, {:g} to a cell", scene.cell));
  };
  const RealPoint cells{at.x / scene.cell, at.y / scene.cell};
  if (cells.x < 0 || cells.y < 0 || cells.x >= scene.grid.width() || cells.y >= scene.grid.height()) {
    throw refusal(fmt::format("outside the grid of {}x{} cells", scene.grid.width(), scene.grid.height()));
  }
  const Point cell{static_cast<int>(cells.x), static_cast<int>(cells.y)};
  if (scene.grid[cell] != 0) throw refusal(fmt::format("inside the wall at cell ({},{})", cell.x, cell.y));
  return {at, wrap_degrees(scene.camera.angle_at(time)), scene.fov / (scene.size.w - 1),
          scene.size.w / 2.0 / tan_degrees(scene.fov / 2)};
}

WallHit cast_ray(const RaycastScene& scene, const RaycastEye& eye, int column) {
  const double deviation = column * eye.step - scene.fov / 2;
  RayAxis x{eye.at.x / scene.cell, cos_degrees(eye.angle + deviation)};
  RayAxis y{eye.at.y / scene.cell, sin_degrees(eye.angle + deviation)};
  WallHit hit;
  double length = 0;
  while (hit.wall == 0) {
    hit.north_or_south = y.exit_length() < x.exit_length();
    RayAxis& crossed = hit.north_or_south ? y : x;
    length = std::abs(crossed.exit_length());
    crossed.cell += crossed.direction > 0 ? 1 : -1;
    hit.cell = {x.cell, y.cell};
    if (!scene.grid.contains(hit.cell)) return {};
    hit.wall = scene.grid[hit.cell];
  }
  const double along = (hit.north_or_south ? x : y).within_cell(length);
  const bool runs_leftwards = hit.north_or_south ? y.direction > 0 : x.direction < 0;
  hit.across = runs_leftwards ? 1 - along : along;
  hit.depth = length * scene.cell * cos_degrees(deviation);
  const double height = scene.cell / std::max(hit.depth, scene.cell * 1e-9) * eye.plane;
  hit.top = nearest_screen_edge((scene.size.h - height) / 2);
  hit.bottom = nearest_screen_edge((scene.size.h + height) / 2);
  return hit;
}

BillboardPlace place_billboard(const RaycastScene& scene, const RaycastEye& eye, const Billboard& sprite,
                               int64_t time) {
  const RealPoint at = sprite.pose.motion.at(time);
  const double dx = at.x - eye.at.x;
  const double dy = at.y - eye.at.y;
  const double bearing = atan2_degrees(dy, dx);
  BillboardPlace place;
  place.distance = std::sqrt(dx * dx + dy * dy);
  place.angle = wrap_degrees(bearing - eye.angle);
  // Equal to distance x cos(angle), and exact on the axes, where sprites in a row must tie.
  place.depth = dx * cos_degrees(eye.angle) + dy * sin_degrees(eye.angle);
  place.column = (place.angle + scene.fov / 2) / eye.step;
  if (sprite.views.size() > 1) place.view = billboard_view(bearing, sprite.pose.angle_at(time));
  if (place.distance <= scene.cell / 100) {
    place.dropped = DropReason::too_near;
  } else if (std::abs(place.angle) >= 90) {
    place.dropped = DropReason::behind;
  } else {
    project_billboard(scene, eye, sprite, place);
  }
  return place;
}

}  // namespace scanloom
