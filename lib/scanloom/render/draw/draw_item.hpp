#pragma once

#include <optional>
#include <string_view>

#include "scanloom/model/pixels.hpp"
#include "scanloom/render/draw/texture.hpp"

namespace scanloom {

/// Applied in this order.
struct Flips {
  bool transpose = false;
  bool x = false;
  bool y = false;

  bool operator==(const Flips&) const = default;
};

/// Scales and turns a texture: the centre of the pixel (x, y) of an item's area, counted from its top-left,
/// shows the texture at (u + x du_dx + y du_dy, v + x dv_dx + y dv_dy).
struct Warp {
  double u = 0;
  double du_dx = 1;
  double du_dy = 0;
  double v = 0;
  double dv_dx = 0;
  double dv_dy = 1;
  /// A pixel that falls off the texture takes the nearest edge, instead of staying clear.
  bool clamps = false;
};

constexpr Rgba no_tint{255, 255, 255};

/// One tile, sprite or image to draw, and where it came from. What it points to outlives it.
struct DrawItem {
  const Texture* texture = nullptr;
  /// Unless warped, the flipped texture starts at this top-left, and repeats when this is larger.
  Rect area = {};
  Flips flips = {};
  Blend blend = Blend::alpha;
  uint8_t opacity = 255;
  /// Multiplies the colours and the alpha.
  Rgba tint = no_tint;
  /// Takes the place of `flips`.
  std::optional<Warp> warp = {};
  /// The y at which it stands, to sort sprites among a map's objects.
  int feet = 0;

  /// Such as "layer grass" or "sprite 2".
  std::string_view label = {};
  std::optional<Point> cell = {};

  /// Nothing is drawn outside it.
  std::optional<Rect> clip = {};

  /// The part of `within` that it may draw on.
  [[nodiscard]] Rect part_of(Rect within) const {
    return intersect(clip ? intersect(area, *clip) : area, within);
  }
};

}  // namespace scanloom
