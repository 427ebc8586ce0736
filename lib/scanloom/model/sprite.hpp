#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/image.hpp"

namespace scanloom {

struct Frame {
  Image image;
  /// In milliseconds; 0 when the source gives none.
  int duration = 0;
  /// The pixel that stands on the sprite's position, from the image's top-left.
  std::optional<Point> anchor = {};
  /// Its key, when it came from an atlas.
  std::string name = {};
};

/// A named animation.
struct Tag {
  std::string name;
  /// Positions among the sprite's frames, in playing order.
  std::vector<int> frames;
};

/// What any image file, atlas or tileset holds: one frame or more, which may differ in size.
struct Sprite {
  std::vector<Frame> frames;
  std::vector<Tag> tags = {};
  /// How many times a GIF plays; 0 is for ever.
  int plays = 0;
};

}  // namespace scanloom
