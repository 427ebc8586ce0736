#pragma once

// Angles are degrees: 0 looks along +x and 90 along +y. Lengths are world units, `cell` to a cell's side.

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/scene/clip.hpp"
#include "scanloom/model/scene/motion.hpp"

namespace scanloom {

/// Where something is and which way it looks, over time.
struct Pose {
  Motion motion;
  double angle = 0;
  /// Degrees a second.
  double turn = 0;

  [[nodiscard]] constexpr double angle_at(int64_t time) const { return angle + travelled(turn, time); }
};

struct WallKind {
  /// The character that stands for it in the rows.
  std::string symbol;
  /// Its texture among the scene's clips; without one it has `color`.
  std::optional<size_t> clip = {};
  Rgba color = {};
};

/// A sprite that always faces the camera.
struct Billboard {
  /// Among the scene's clips: one, or one for each of eight directions.
  std::vector<size_t> views;
  Pose pose;
  double width = 0;
  double height = 0;
  /// Of its centre, above the eye.
  double elevation = 0;
  std::string name = {};
};

struct RaycastShading {
  /// How much darker the north and south faces of walls are, from 0 to 1.
  double sides = 0;
  /// Everything fades to black at this distance; 0 for no fading.
  double distance = 0;
};

struct RaycastScene {
  Size size;
  /// Horizontal.
  double fov = 60;
  double cell = 100;
  /// 0 where it is open, else 1 more than a position in `walls`.
  Grid<uint16_t> grid;
  std::vector<WallKind> walls;
  Rgba background;
  Rgba floor = clear_color;
  Rgba ceiling = clear_color;
  RaycastShading shading;
  Pose camera;
  std::vector<Billboard> sprites;
  /// The palette file of its SPR files; may be empty.
  std::string palette;
  std::vector<ClipSource> clips;
};

}  // namespace scanloom
