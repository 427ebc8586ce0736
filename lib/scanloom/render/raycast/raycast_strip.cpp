#include "scanloom/render/raycast/raycast_strip.hpp"

#include <cstring>

#include "scanloom/render/draw/blend_kernels.hpp"

namespace scanloom {
namespace {

template <size_t PixelBytes, bool Blends, bool Shaded>
void draw_strip_rows(const TextureStrip strip, uint8_t* pixel, size_t row_bytes, int first, int end) {
  for (int y = first; y < end; ++y, pixel += row_bytes) {
    Rgba color = strip.texel(y);
    if (Blends && color.a == 0) continue;
    if (Shaded) color = shaded_color(color, strip.light);
    if (!Blends) {
      color.a = 255;
    } else if (color.a != 255) {
      color = blend_over(
          color, {pixel[0], pixel[1], pixel[2], PixelBytes == 4 ? pixel[PixelBytes - 1] : uint8_t{255}});
    }
    std::memcpy(pixel, &color, PixelBytes);
  }
}

template <bool Blends>
void draw_clipped_strip(const TextureStrip& strip, const StripTarget& target, int x) {
  const int first = std::max(strip.top, target.area.y);
  const int end = std::min(strip.bottom, target.area.bottom());
  if (first >= end) return;
  const bool shaded = strip.light != full_light;
  const auto draw = target.pixel_bytes == 3
                        ? (shaded ? draw_strip_rows<3, Blends, true> : draw_strip_rows<3, Blends, false>)
                        : (shaded ? draw_strip_rows<4, Blends, true> : draw_strip_rows<4, Blends, false>);
  draw(strip, target.pixel({x, first}), target.row_bytes, first, end);
}

}  // namespace

TextureStrip::TextureStrip(const Image& texture, int texture_column, int top_row, int bottom_row,
                           int lighting)
    : first_texel(&texture.rgba_row(0)[texture_column]),
      texture_width(texture.width()),
      last_texel_row(texture.height() - 1),
      // Rounded up, so that a centre exactly on a texel's edge takes the same texel as exact division does.
      step((static_cast<uint64_t>(texture.height()) << fraction_bits) / (bottom_row - top_row) + 1),
      top(top_row),
      bottom(bottom_row),
      light(lighting) {}

void draw_wall_strip(const TextureStrip& strip, const StripTarget& target, int x) {
  draw_clipped_strip<false>(strip, target, x);
}

void draw_billboard_strip(const TextureStrip& strip, const StripTarget& target, int x) {
  draw_clipped_strip<true>(strip, target, x);
}

}  // namespace scanloom
