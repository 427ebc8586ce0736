#pragma once

#include <vector>

#include "scanloom/model/scene/blocks_scene.hpp"
#include "scanloom/render/blocks/block_field.hpp"

namespace scanloom {

/// The heading of a direction. Straight up or down, the heightmap's top edge is at the top of the screen.
Heading heading_of(Vector3 direction);

/// Turns places on the screen into rays, and boxes into places on the screen.
class BlockCamera {
 public:
  /// `fov` is vertical.
  static BlockCamera perspective(Size screen, Vector3 eye, Heading heading, double fov);
  /// The 2:1 parallel view of isometric games, with +x down to the right, fitted around the blocks and
  /// `extras`.
  static BlockCamera isometric(Size screen, const BlockField& field, const std::vector<Box3>& extras);

  [[nodiscard]] Size screen() const { return screen_; }
  /// The ray through a place given in pixels from the screen's top-left.
  [[nodiscard]] Ray ray_through(double x, double y) const;
  /// Holds every pixel of the screen in which the box can show.
  [[nodiscard]] Rect screen_area(const Box3& box) const;

 private:
  BlockCamera(Size screen, Heading heading);

  Size screen_;
  Vector3 forward_;
  Vector3 right_;
  Vector3 down_;
  Vector3 eye_;
  /// The side of a pixel, one unit in front of the eye.
  double pixel_ = 1;
  bool parallel_ = false;
};

}  // namespace scanloom
