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
  /// How many times it plays, as Aseprite counts them; 0 is for ever.
  int repeat = 0;
  /// It goes there and back, and each way counts as a repeat. `frames` has the ways written out.
  bool ping_pong = false;
};

/// Where a slice is, from one frame until the next key.
struct SliceKey {
  int frame = 0;
  /// Empty while the slice is hidden.
  Rect bounds = {};
  /// The part of a nine-patch that stretches, from the corner of `bounds`. Empty for other slices.
  Rect center = {};
  /// From the corner of `bounds`.
  std::optional<Point> pivot = {};

  bool operator==(const SliceKey&) const = default;
};

/// A named rectangle of a sprite, such as a hit box or a button.
struct Slice {
  std::string name;
  /// By rising frame. The slice is hidden before the first.
  std::vector<SliceKey> keys;

  bool operator==(const Slice&) const = default;
};

/// What any image file, atlas or tileset holds: one frame or more, which may differ in size.
struct Sprite {
  std::vector<Frame> frames;
  std::vector<Tag> tags = {};
  /// How many times a GIF plays; 0 is for ever.
  int plays = 0;
  std::vector<Slice> slices = {};
};

}  // namespace scanloom
