#include "scanloom/render/blocks/block_light.hpp"

#include <algorithm>

namespace scanloom {
namespace {

/// The sun stands over the map's left and bottom edges.
constexpr Vector3 towards_sun{-0.66, 0.3, 0.69};
constexpr double shadow_light = 0.7;
/// In a corner, light is down to this; it is back to full this many units away.
constexpr double corner_light = 0.78;
constexpr double corner_reach = 0.6;

/// Which way the side that was hit faces.
Point side_facing(const Ray& ray, const RayHit& hit) {
  const int sign = ray.direction[hit.axis] > 0 ? -1 : 1;
  return hit.axis == 0 ? Point{sign, 0} : Point{0, sign};
}

/// The light at `distance` from a wall of `wall_height`.
double light_beside_wall(double distance, double wall_height) {
  const double nearness = std::clamp(1 - distance / corner_reach, 0.0, 1.0);
  return 1 - (1 - corner_light) * nearness * nearness * std::clamp(wall_height / corner_reach, 0.0, 1.0);
}

double light_among_neighbours(const BlockField& field, Point cell, Vector3 point) {
  const double x = point.x - cell.x;
  const double y = point.y - cell.y;
  const auto beside = [&](Point step, double distance) {
    return light_beside_wall(distance, field.top(cell + step) - point.z);
  };
  return beside({-1, 0}, x) * beside({1, 0}, 1 - x) * beside({0, -1}, y) * beside({0, 1}, 1 - y);
}

double sunlight_at(const BlockField& field, Vector3 point, Vector3 normal) {
  constexpr double off_the_face = 1e-4;
  const bool shaded = normal.dot(towards_sun) > 0 && field.cast({point + normal * off_the_face, towards_sun});
  return shaded ? shadow_light : 1;
}

}  // namespace

double face_light(const Ray& ray, const RayHit& hit) {
  if (hit.axis == 2) return ray.direction.z > 0 ? 0.45 : 1;
  const Point facing = side_facing(ray, hit);
  if (hit.axis == 0) return facing.x < 0 ? 0.86 : 0.6;
  return facing.y > 0 ? 0.78 : 0.54;
}

double block_light(const BlockField& field, const Ray& ray, const BlockHit& hit, bool shadows) {
  const Vector3 point = ray.at(hit.distance);
  if (hit.axis == 2) {
    return shadows ? light_among_neighbours(field, hit.cell, point) * sunlight_at(field, point, {0, 0, 1})
                   : 1;
  }
  const Point facing = side_facing(ray, hit);
  const double light =
      face_light(ray, hit) * light_beside_wall(point.z - field.top(hit.cell + facing), corner_reach);
  const Vector3 normal{static_cast<double>(facing.x), static_cast<double>(facing.y), 0};
  return shadows ? light * sunlight_at(field, point, normal) : light;
}

}  // namespace scanloom
