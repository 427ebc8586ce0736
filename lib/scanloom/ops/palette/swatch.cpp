#include "scanloom/ops/palette/swatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

Image palette_swatch(const Palette& palette, int columns, int side) {
  columns = std::min(columns, palette.size());
  const int rows = (palette.size() + columns - 1) / columns;
  Image swatch({{columns * side, rows * side}, PixelKind::indexed, 8, palette});
  // There may be no spare entry for the cells past the end, so the last colour runs on.
  const int filler = palette.transparent_index().value_or(palette.size() - 1);
  for (int y = 0; y < swatch.height(); ++y) {
    for (int column = 0; column < columns; ++column) {
      const int index = y / side * columns + column;
      std::ranges::fill(swatch.row(y).subspan(column * side, side), index < palette.size() ? index : filler);
    }
  }
  return swatch;
}

Palette colors_in_reading_order(const Image& image) {
  Palette palette;
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    for (size_t x = 0; x < row.size(); ++x) {
      const Rgba color = row[x].a == 0 ? clear_color : row[x];
      if ((x > 0 && row[x] == row[x - 1]) || std::ranges::count(palette.colors, color) > 0) continue;
      if (palette.size() == limits::palette_colors) {
        throw Error(fmt::format("the picture has more than {} colours, so it is no palette", palette.size()))
            .hint("make one from it with `scanloom palette`");
      }
      palette.colors.push_back(color);
    }
  }
  return palette;
}

Palette entries_of_swatches(const Image& image) {
  int side = std::gcd(image.width(), image.height());
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (x > 0 && image.color_at({x, y}) != image.color_at({x - 1, y})) side = std::gcd(side, x);
      if (y > 0 && image.color_at({x, y}) != image.color_at({x, y - 1})) side = std::gcd(side, y);
    }
  }
  if (image.size().area() > int64_t{side} * side * limits::palette_colors) {
    throw Error("this picture is neither indexed nor a table of up to 256 square swatches")
        .hint("give each entry one pixel, in reading order");
  }
  Palette palette;
  for (int y = 0; y < image.height(); y += side) {
    for (int x = 0; x < image.width(); x += side) palette.colors.push_back(image.color_at({x, y}));
  }
  return palette;
}

std::optional<Palette> entries_of_strip(const Image& image) {
  const int side = image.height();
  if (image.width() % side != 0 || image.width() / side > 256) return std::nullopt;
  Palette strip;
  for (int x = 0; x < image.width(); x += side) {
    const Rgba color = image.color_at({x, 0});
    if (color.a != 255 || std::ranges::count(strip.colors, color) > 0) return std::nullopt;
    strip.colors.push_back(color);
  }
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.color_at({x, y}) != strip.colors[x / side]) return std::nullopt;
    }
  }
  return strip;
}

}  // namespace scanloom
