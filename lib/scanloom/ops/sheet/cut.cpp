#include "scanloom/ops/sheet/cut.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/model/wide_color.hpp"
#include "scanloom/ops/palette/color_key.hpp"

namespace scanloom {
namespace {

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

Image turn_anticlockwise(const Image& stored) {
  Image upright(stored.layout().resized({stored.height(), stored.width()}));
  const size_t step = stored.layout().pixel_bytes();
  for (int y = 0; y < upright.height(); ++y) {
    for (int x = 0; x < upright.width(); ++x) {
      std::copy_n(&stored.row(x)[(stored.width() - 1 - y) * step], step, &upright.row(y)[x * step]);
    }
  }
  return upright;
}

/// Halves round down, so that the centre of an odd side is its middle pixel.
int pivot_to_pixel(double fraction, int side) {
  return static_cast<int>(
      std::clamp<double>(std::ceil(fraction * side - 0.5), -limits::coordinate, limits::coordinate));
}

}  // namespace

Image cut_area(const Image& image, Rect area) {
  if (Rect::of(image.size()).contains(area)) return crop(image, area);
  const std::optional<int> clear_index = image.palette().transparent_index();
  const bool holds_clear = image.indexed() ? clear_index.has_value() : image.layout().channels() % 2 == 0;
  if (!holds_clear) return cut_area(to_rgba(image), area);
  Image cut(image.layout().resized(area.size()));
  if (image.indexed()) std::ranges::fill(cut.bytes(), *clear_index);
  paste(image, cut, Point{} - area.corner());
  return cut;
}

std::vector<Frame> cut_grid(const std::vector<Frame>& frames, Size cell) {
  std::vector<Frame> cells;
  for (const Frame& frame : frames) {
    const Size size = frame.image.size();
    if (size.w % cell.w != 0 || size.h % cell.h != 0) {
      throw Error(fmt::format("{}x{} is no whole number of {}x{} cells: {} columns and {} rows are left over",
                              size.w, size.h, cell.w, cell.h, size.w % cell.w, size.h % cell.h))
          .hint("choose a --grid that divides it");
    }
    limits::check(std::ssize(cells) + size.area() / cell.area(), limits::frames, "grid cells");
    for (int y = 0; y < size.h; y += cell.h) {
      for (int x = 0; x < size.w; x += cell.w) {
        Frame part{crop(frame.image, Rect::at({x, y}, cell)), frame.duration};
        if (frame.anchor) part.anchor = *frame.anchor - Point{x, y};
        cells.push_back(std::move(part));
      }
    }
  }
  return cells;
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

Frame cut_atlas_frame(const Image& sheet, const AtlasFrame& frame) {
  Rect stored = frame.area;
  if (frame.rotated) std::swap(stored.w, stored.h);
  if (!Rect::of(sheet.size()).contains(stored)) {
    throw Error(fmt::format("{}x{} pixels at {},{} lie outside the {}x{} sheet", stored.w, stored.h, stored.x,
                            stored.y, sheet.width(), sheet.height()))
        .at(fmt::format("frame \"{}\"", frame.key));
  }
  Frame cut{crop(sheet, stored), frame.duration, {}, frame.key};
  if (frame.rotated) cut.image = turn_anticlockwise(cut.image);
  if (cut.image.size() != frame.source_size)
    cut.image = cut_area(cut.image, Rect::at(Point{} - frame.offset, frame.source_size));
  if (frame.anchor) {
    cut.anchor = Point{pivot_to_pixel(frame.anchor->x, frame.source_size.w),
                       pivot_to_pixel(frame.anchor->y, frame.source_size.h)};
  }
  return cut;
}

}  // namespace scanloom
