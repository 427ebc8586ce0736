#include "scanloom/ops/terrain/tile_paint.hpp"

#include <algorithm>
#include <array>
#include <climits>

namespace scanloom {
namespace {

/// Bayer's 4 x 4 ordered dither: whether a pixel of this opacity is drawn.
bool passes_tile_dither(Point pixel, int opacity) {
  constexpr std::array<int, 16> ranks{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  return opacity > ranks[pixel.y % 4 * 4 + pixel.x % 4] * 16 + 7;
}

bool is_mostly_covered(const Coverage& coverage, Point pixel) {
  return coverage[pixel] >= 128;
}

bool is_on_outline(const Coverage& coverage, Point pixel) {
  constexpr std::array<Point, 4> steps{{{-1, 0}, {0, -1}, {1, 0}, {0, 1}}};
  return is_mostly_covered(coverage, pixel) &&
         !std::ranges::all_of(steps, [&](Point step) { return is_mostly_covered(coverage, pixel + step); });
}

/// The coverage of what stands between the pixel and the light.
int shadow_cover(const Coverage& coverage, Point pixel) {
  int most = 0;
  for (int up = 1; up <= coverage.margin(); ++up)
    most = std::max<int>(most, coverage[pixel - Point{up / 2, up}]);
  return most;
}

int edge_opacity(EdgeKind edge, Point pixel, int cover) {
  if (edge == EdgeKind::soft) return cover;
  return (edge == EdgeKind::hard ? cover >= 128 : passes_tile_dither(pixel, cover)) ? 255 : 0;
}

Rgba faded_ink(Rgba color, int opacity) {
  return color.with_alpha(static_cast<uint8_t>((color.a * opacity + 127) / 255));
}

Rgba ink_over(Rgba top, Rgba bottom) {
  const int above = top.a * 255;
  const int below = bottom.a * (255 - top.a);
  if (above + below == 0) return clear_color;
  const auto mix = [&](int a, int b) {
    return static_cast<uint8_t>((a * above + b * below + (above + below) / 2) / (above + below));
  };
  return {mix(top.r, bottom.r), mix(top.g, bottom.g), mix(top.b, bottom.b),
          static_cast<uint8_t>((above + below + 127) / 255)};
}

Rgba finished_color(Rgba texel, const Coverage& coverage, Point pixel, const EdgeStyle& style) {
  const bool outlined = style.outline && is_on_outline(coverage, pixel);
  const int opacity =
      outlined && style.edge == EdgeKind::dither ? 255 : edge_opacity(style.edge, pixel, coverage[pixel]);
  const Rgba color = faded_ink(outlined ? ink_over(*style.outline, texel) : texel, opacity);
  if (!style.shadow || opacity == 255) return color.a == 0 ? clear_color : color;
  const int shade = edge_opacity(style.edge, pixel, shadow_cover(coverage, pixel));
  return ink_over(color, faded_ink(*style.shadow, shade));
}

/// Whole up to a third of the way across, then bare of outline and shadow, and gone at three quarters.
Rgba dissolving_color(Rgba texel, const Coverage& coverage, Point pixel, const EdgeStyle& style,
                      int distance) {
  constexpr int start = ground_unit / 3;
  constexpr int end = ground_unit * 3 / 4;
  if (distance <= start) return finished_color(texel, coverage, pixel, style);
  const EdgeKind fade = style.edge == EdgeKind::soft ? EdgeKind::soft : EdgeKind::dither;
  const int left = std::max(0, end - distance) * 255 / (end - start);
  const Rgba color =
      faded_ink(finished_color(texel, coverage, pixel, {style.edge}), edge_opacity(fade, pixel, left));
  return color.a == 0 ? clear_color : color;
}

/// The palette's opaque entry that is nearest to the colour; the first of equals.
uint8_t nearest_opaque_entry(const Palette& palette, Rgba color) {
  int nearest = 0;
  int least = INT_MAX;
  for (int index = 0; index < palette.size(); ++index) {
    const Rgba entry = palette.colors[index];
    const std::array<int, 3> off{entry.r - color.r, entry.g - color.g, entry.b - color.b};
    const int distance = off[0] * off[0] + off[1] * off[1] + off[2] * off[2];
    if (entry.a == 255 && distance < least) {
      nearest = index;
      least = distance;
    }
  }
  return static_cast<uint8_t>(nearest);
}

}  // namespace

Image blank_tiles(const Image& texture, Size size) {
  Image tiles(texture.layout().resized(size));
  if (texture.indexed()) std::ranges::fill(tiles.bytes(), texture.palette().transparent_index().value_or(0));
  return tiles;
}

Image paint_tile(const Image& texture, TileShape shape, const Coverage& coverage, const EdgeStyle& style) {
  Image tile = blank_tiles(texture, shape.size());

  for (int y = 0; y < tile.height(); ++y) {
    for (int x = 0; x < tile.width(); ++x) {
      if (!shape.contains({x, y})) continue;
      const Point source = shape.texel_at({x, y});
      const Rgba texel = texture.color_at(source);
      const Rgba color =
          style.dissolves_from
              ? dissolving_color(texel, coverage, {x, y}, style,
                                 side_distances(shape.ground_at({x, y}))[*style.dissolves_from])
              : finished_color(texel, coverage, {x, y}, style);
      if (!tile.indexed()) {
        tile.rgba_row(y)[x] = color;
      } else if (color == texel) {
        tile.row(y)[x] = texture.row(source.y)[source.x];
      } else if (passes_tile_dither({x, y}, color.a)) {
        tile.row(y)[x] = nearest_opaque_entry(tile.palette(), color);
      }
    }
  }
  return tile;
}

}  // namespace scanloom
