#include "scanloom/render/blocks/block_camera.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "scanloom/base/trigonometry.hpp"

namespace scanloom {
namespace {

constexpr Heading isometric_heading{-135, -30};
/// How much of the screen's width or height the heightmap fills.
constexpr double isometric_fill = 0.94;

/// The range of the values seen so far.
struct CameraSpan {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;

  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  [[nodiscard]] double length() const { return most - least; }
  [[nodiscard]] double middle() const { return (least + most) / 2; }
};

std::array<Vector3, 8> box_corners(const Box3& box) {
  std::array<Vector3, 8> corners;
  for (int i = 0; i < 8; ++i) {
    corners.at(i) = {((i & 1) != 0 ? box.most : box.least).x, ((i & 2) != 0 ? box.most : box.least).y,
                     ((i & 4) != 0 ? box.most : box.least).z};
  }
  return corners;
}

}  // namespace

Heading heading_of(Vector3 direction) {
  const double level = std::sqrt(direction.x * direction.x + direction.y * direction.y);
  return {level == 0 ? -90 : atan2_degrees(direction.y, direction.x), atan2_degrees(direction.z, level)};
}

BlockCamera::BlockCamera(Size screen, Heading heading) : screen_(screen) {
  const Vector3 ahead{cos_degrees(heading.angle), sin_degrees(heading.angle), 0};
  const Vector3 up{0, 0, 1};
  forward_ = ahead * cos_degrees(heading.pitch) + up * sin_degrees(heading.pitch);
  right_ = {-ahead.y, ahead.x, 0};
  down_ = ahead * sin_degrees(heading.pitch) - up * cos_degrees(heading.pitch);
}

BlockCamera BlockCamera::perspective(Size screen, Vector3 eye, Heading heading, double fov) {
  BlockCamera camera(screen, heading);
  camera.eye_ = eye;
  camera.pixel_ = 2 * tan_degrees(fov / 2) / screen.h;
  return camera;
}

BlockCamera BlockCamera::isometric(Size screen, const BlockField& field, const std::vector<Box3>& extras) {
  BlockCamera camera(screen, isometric_heading);
  const Vector3 far_corner{static_cast<double>(field.size().w), static_cast<double>(field.size().h), 0};
  std::vector<Box3> boxes = extras;
  boxes.push_back({{}, far_corner});
  CameraSpan across;
  CameraSpan down;
  double nearest = camera.forward_.dot(far_corner + Vector3{0, 0, field.highest_top()});
  for (const Box3& box : boxes) {
    for (const Vector3& corner : box_corners(box)) {
      across.add(camera.right_.dot(corner));
      down.add(camera.down_.dot(corner));
      nearest = std::min(nearest, camera.forward_.dot(corner));
    }
  }
  for (int y = 0; y < field.size().h; ++y) {
    for (int x = 0; x < field.size().w; ++x) {
      down.add(camera.down_.dot({static_cast<double>(x), static_cast<double>(y), field.top({x, y})}));
    }
  }
  camera.eye_ =
      camera.right_ * across.middle() + camera.down_ * down.middle() + camera.forward_ * (nearest - 1);
  camera.pixel_ = std::max(across.length() / screen.w, down.length() / screen.h) / isometric_fill;
  camera.parallel_ = true;
  return camera;
}

Ray BlockCamera::ray_through(double x, double y) const {
  const Vector3 aside = right_ * ((x - screen_.w / 2.0) * pixel_) + down_ * ((y - screen_.h / 2.0) * pixel_);
  return parallel_ ? Ray{eye_ + aside, forward_} : Ray{eye_, forward_ + aside};
}

Rect BlockCamera::screen_area(const Box3& box) const {
  CameraSpan across;
  CameraSpan down;
  int behind = 0;
  for (const Vector3& corner : box_corners(box)) {
    const Vector3 from_eye = corner - eye_;
    const double depth = parallel_ ? 1 : forward_.dot(from_eye);
    if (depth < 1e-9) {
      ++behind;
      continue;
    }
    across.add(right_.dot(from_eye) / (depth * pixel_) + screen_.w / 2.0);
    down.add(down_.dot(from_eye) / (depth * pixel_) + screen_.h / 2.0);
  }
  if (behind > 0) return behind == 8 ? Rect{} : Rect::of(screen_);
  const auto within = [](double place, int side) {
    return static_cast<int>(std::clamp<double>(place, 0, side));
  };
  const Point first{within(across.least, screen_.w), within(down.least, screen_.h)};
  return Rect::at(first,
                  {within(across.most + 1, screen_.w) - first.x, within(down.most + 1, screen_.h) - first.y});
}

}  // namespace scanloom
