#include "scanloom/ops/sheet/cut_tiles.hpp"

#include <fmt/core.h>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/wide_color.hpp"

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
    wide_to_pixels(row, keyed.row(y));
  }
  return keyed;
}

void check_tiles_fit(const TileSheet& sheet, Size picture) {
  int64_t pixels = 0;
  for (size_t index = 0; index < sheet.tiles.size(); ++index) {
    const Rect area = sheet.tiles[index].area;
    if (!Rect::of(picture).contains(area)) {
      throw Error(fmt::format("{}x{} at ({},{}) does not lie within {}, which is {}x{}", area.w, area.h,
                              area.x, area.y, sheet.image, picture.w, picture.h))
          .at(fmt::format("tiles[{}]", index))
          .hint("if the template has changed, run `scanloom tileset` again");
    }
    pixels += area.size().area();
  }
  limits::check(pixels, limits::image_pixels, "pixels in all tiles");
}

}  // namespace

Image with_color_key(Image image, Rgba key) {
  if (image.depth() == 16) return with_wide_color_key(image, key);
  if (image.indexed()) {
    clear_keyed_colors(image.palette().colors, key);
    return image;
  }
  if (image.kind() != PixelKind::rgba) image = to_rgba(image);
  for (int y = 0; y < image.height(); ++y) clear_keyed_colors(image.rgba_row(y), key);
  return image;
}

Sprite cut_tiles(const Image& image, const TileSheet& sheet) {
  check_tiles_fit(sheet, image.size());
  Sprite sprite;
  for (const SheetTile& tile : sheet.tiles) {
    Image pixels = crop(image, tile.area);
    if (sheet.transparent) pixels = with_color_key(std::move(pixels), *sheet.transparent);
    sprite.frames.push_back({std::move(pixels), 0, tile.anchor});
  }
  return sprite;
}

}  // namespace scanloom
