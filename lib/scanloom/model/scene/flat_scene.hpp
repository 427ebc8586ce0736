#pragma once

// Three spaces, all in pixels. The camera is the world position of the view's top-left, and the viewport is
// where the view lies on the screen.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scanloom/model/scene/clip.hpp"
#include "scanloom/model/scene/motion.hpp"

namespace scanloom {

enum class SpriteSpace { world, view, screen };

struct FlatSprite {
  enum class NamedAnchor { center, bottom };

  /// Among the scene's clips.
  size_t clip = 0;
  /// From the centre of `cell` when there is one.
  Motion motion;
  std::optional<Point> cell = {};
  SpriteSpace space = SpriteSpace::world;
  /// Without one, each frame's own.
  std::optional<std::variant<Point, NamedAnchor>> anchor = {};
  bool flip_h = false;
  bool flip_v = false;
  uint8_t opacity = 255;
  Blend blend = Blend::alpha;
  std::string name = {};
};

struct FlatCamera {
  /// From where it centres the followed sprite, when there is one.
  Motion motion;
  /// A position among the sprites.
  std::optional<size_t> follow = {};
  /// Whether the view is kept inside the map.
  bool clamp = false;
  Rect viewport = {};
};

/// A picture that repeats behind everything in the viewport.
struct FlatTexture {
  size_t clip = 0;
  Motion motion = {};
  /// The share of the camera's movement that it takes part in.
  double parallax = 1;
};

/// Palette entries whose colours move up one place every `duration` milliseconds, the last to the first.
struct PaletteCycle {
  int first = 0;
  int last = 0;
  int duration = default_frame_duration;
  bool reverse = false;
};

struct FlatScene {
  /// Without one, the map's.
  std::optional<Size> size;
  /// A colour, or an index into the shared palette.
  std::variant<Rgba, int> background = clear_color;
  std::optional<FlatTexture> texture;
  /// Files; each may be empty.
  std::string map;
  /// As MapDrawOptions::level.
  std::string level;
  std::string palette;
  /// An empty viewport is the whole screen.
  FlatCamera camera;
  std::vector<FlatSprite> sprites;
  std::vector<PaletteCycle> cycles;
  std::vector<ClipSource> clips;
};

}  // namespace scanloom
