#include "scanloom/ops/palette/color_key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "scanloom/base/error.hpp"
#include "scanloom/model/color_depth.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/wide_color.hpp"
#include "scanloom/ops/palette/color_search.hpp"

namespace scanloom {
namespace {

void clear_keyed_colors(std::span<Rgba> colors, Rgba key) {
  for (Rgba& color : colors) color.a = color == key ? 0 : color.a;
}

/// The key is matched against the high bytes, as Image::color_at gives them.
Image with_wide_color_key(const Image& image, Rgba key) {
  Image keyed({image.size(), PixelKind::rgba, 16});
  std::vector<WideColor> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_wide(image.layout(), image.row(y), row);
    for (int x = 0; x < image.width(); ++x) {
      if (image.color_at({x, y}) == key) row[x].a = 0;
    }
    wide_to_pixels(keyed.layout(), row, keyed.row(y));
  }
  return keyed;
}

void clear_other_transparency(Image& image, int index) {
  if (!image.indexed()) {
    throw Error(fmt::format("--transparent {} is an index, and this picture is truecolour", index))
        .hint("give a colour, such as --transparent '#ff00ff'");
  }
  Palette& palette = image.palette();
  if (index >= palette.size()) {
    throw Error(
        fmt::format("--transparent {} is past the palette's last index, {}", index, palette.size() - 1));
  }
  for (Rgba& color : palette.colors) color.a = color.a == 0 ? 255 : color.a;
}

void warn_unless_entry(const Palette& palette, Rgba key, Diagnostics& warnings) {
  ColorSearch search;
  for (int index = 0; index < palette.size(); ++index)
    search.add(palette.colors[index].with_alpha(255), index);
  const ColorMatch match = search.nearest(key);
  if (match.distance == 0) return;
  warnings.warn(fmt::format("no palette entry is the --transparent colour {}; the nearest is {}, {}",
                            color_text(key), match.index, color_text(palette.colors[match.index])));
}

bool has_pixel_of_color(const Image& image, Rgba color) {
  std::vector<Rgba> row(image.width());
  for (int y = 0; y < image.height(); ++y) {
    pixels_to_rgba(image.layout(), image.row(y), row);
    if (std::ranges::count_if(row, [&](Rgba pixel) { return pixel.with_alpha(255) == color; }) > 0)
      return true;
  }
  return false;
}

/// A background that an editor's colour management has nudged off the key shows at a corner.
void warn_of_nudged_key(const Image& image, Rgba key, Diagnostics& warnings) {
  constexpr int nudge = 4;
  const Point last{image.width() - 1, image.height() - 1};
  for (const Point corner : {Point{}, Point{last.x, 0}, Point{0, last.y}, last}) {
    const Rgba color = image.color_at(corner);
    const int distance =
        std::max({std::abs(color.r - key.r), std::abs(color.g - key.g), std::abs(color.b - key.b)});
    if (color.a == 0 || distance == 0 || distance > nudge) continue;
    warnings.note(Need::color_key);
    return warnings.warn(
        fmt::format("pixel ({},{}) is {}, nearly the --transparent colour {}, and stays opaque; repaint it "
                    "if it is background",
                    corner.x, corner.y, color_text(color), color_text(key)));
  }
}

}  // namespace

Image with_color_key(Image image, const ColorKey& given) {
  if (const int* index = std::get_if<int>(&given)) {
    if (!image.indexed()) {
      throw Error(fmt::format("index {} cannot be transparent in an image with no palette", *index))
          .hint("give a colour");
    }
    if (*index < image.palette().size()) image.palette().colors[*index].a = 0;
    return image;
  }
  const Rgba key = std::get<Rgba>(given);
  if (image.depth() == 16) return with_wide_color_key(image, key);
  if (image.indexed()) {
    clear_keyed_colors(image.palette().colors, key);
    return image;
  }
  if (image.kind() != PixelKind::rgba) image = to_rgba(image);
  for (int y = 0; y < image.height(); ++y) clear_keyed_colors(image.rgba_row(y), key);
  return image;
}

Image with_transparent_key(Image image, const ColorKey& key, Diagnostics& warnings) {
  if (const int* index = std::get_if<int>(&key)) {
    warnings.note(Need::color_key);
    clear_other_transparency(image, *index);
    return with_color_key(std::move(image), key);
  }
  const Rgba color = at_depth(std::get<Rgba>(key).with_alpha(255), image.palette().bits);
  if (image.indexed() || has_pixel_of_color(image, color)) warnings.note(Need::color_key);
  if (image.indexed()) {
    warn_unless_entry(image.palette(), color, warnings);
  } else {
    warn_of_nudged_key(image, color, warnings);
  }
  return with_color_key(std::move(image), color);
}

Image with_transparent_at_zero(Image image) {
  std::vector<Rgba>& colors = image.palette().colors;
  const auto is_clear = [](Rgba color) { return color.a == 0; };
  if (std::none_of(colors.begin() + 1, colors.end(), is_clear)) return image;
  const int transparent = image.palette().transparent_index().value_or(0);
  std::array<uint8_t, 256> moved{};
  std::iota(moved.begin(), moved.end(), 0);
  moved[0] = transparent;
  for (size_t index = 0; index < colors.size(); ++index)
    moved[index] = is_clear(colors[index]) ? 0 : moved[index];
  for (uint8_t& index : image.bytes()) index = moved[index];
  std::swap(colors[0], colors[transparent]);
  return image;
}

}  // namespace scanloom
