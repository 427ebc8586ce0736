#pragma once

#include <optional>
#include <string>

#include "scanloom/model/heightmap/heightmap.hpp"

namespace scanloom {

/// Degrees. An angle of 0 looks along +x and 90 along +y; a pitch of -90 looks straight down.
struct Heading {
  double angle = -90;
  double pitch = 0;
};

enum class BlocksCameraKind { intro, player, iso, placed };

struct BlocksCameraChoice {
  BlocksCameraKind kind = BlocksCameraKind::intro;
  /// A placed camera has this, and one of the other two; with neither it looks at the middle of the ground.
  Vector3 at = {};
  std::optional<Vector3> look_at = {};
  std::optional<Heading> heading = {};
};

struct BlocksScene {
  Size size{640, 480};
  Rgba background = clear_color;
  /// As the scene's file spells it.
  std::string heightmap = {};
  int max_side = default_heightmap_side;
  bool normalize = false;
  BlocksCameraChoice camera = {};
  /// Its aspect is the size's.
  HeightmapViewing viewing = {};
  bool marks = false;
  int cubes = default_cube_count;
  bool shadows = false;
  bool antialias = true;
};

}  // namespace scanloom
