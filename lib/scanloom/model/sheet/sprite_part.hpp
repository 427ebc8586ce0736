#pragma once

#include <string>

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// A file's sprite, or one of those that its layers or slices were split into.
struct SpritePart {
  /// Of the layer or slice, as `body` or `body/head`. Empty for the whole file.
  std::string name;
  Sprite sprite;
  /// The `meta.scale` of the sheet that it came from.
  double scale = 1;
};

}  // namespace scanloom
