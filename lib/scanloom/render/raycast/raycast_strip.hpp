#pragma once

#include <algorithm>

#include "scanloom/model/image.hpp"

namespace scanloom {

constexpr int full_light = 256;

/// The colour at a light from 0 (black) to full_light (unchanged).
constexpr Rgba shaded_color(Rgba color, int light) {
  const auto dim = [light](uint8_t channel) { return static_cast<uint8_t>(channel * light / full_light); };
  return {dim(color.r), dim(color.g), dim(color.b), color.a};
}

/// One column of a texture, stretched over the unclipped rows of a wall or billboard.
struct TextureStrip {
  static constexpr int fraction_bits = 40;

  const Rgba* first_texel = nullptr;
  int texture_width = 0;
  int last_texel_row = 0;
  /// Texel rows to a screen row, in fixed point.
  uint64_t step = 0;
  int top = 0;
  int bottom = 0;
  int light = full_light;

  TextureStrip() = default;
  /// `texture` is 8-bit RGBA and outlives the strip, which has at least one row.
  TextureStrip(const Image& texture, int texture_column, int top_row, int bottom_row, int lighting);

  /// The texel under the centre of screen row `y`, unlit.
  [[nodiscard]] Rgba texel(int y) const {
    const uint64_t row = (2 * static_cast<uint64_t>(y - top) + 1) * step >> (fraction_bits + 1);
    return first_texel[std::min<uint64_t>(row, last_texel_row) * texture_width];
  }
};

/// The RGB or RGBA pixels of a part of the screen.
struct StripTarget {
  uint8_t* first_pixel;
  size_t pixel_bytes;
  size_t row_bytes;
  Rect area;

  [[nodiscard]] uint8_t* pixel(Point p) const {
    return first_pixel + (p.y - area.y) * row_bytes + (p.x - area.x) * pixel_bytes;
  }
};

/// Draws a strip in screen column `x`, clipped to the target's rows. A wall hides what is under it whatever
/// its alpha; a billboard blends.
void draw_wall_strip(const TextureStrip& strip, const StripTarget& target, int x);
void draw_billboard_strip(const TextureStrip& strip, const StripTarget& target, int x);

}  // namespace scanloom
