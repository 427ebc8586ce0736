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

Frame tile_frame(Image pixels, const TileSheet& sheet, const SheetTile& tile) {
  if (sheet.transparent) pixels = with_color_key(std::move(pixels), *sheet.transparent);
  return {std::move(pixels), 0, tile.anchor};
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
  for (const SheetTile& tile : sheet.tiles)
    sprite.frames.push_back(tile_frame(crop(image, tile.area), sheet, tile));
  return sprite;
}

void cut_tiles_in_turn(RowSource& rows, const TileSheet& sheet, Workers& workers,
                       const std::function<void(size_t, std::vector<Frame>)>& take) {
  constexpr size_t tiles_a_turn = 256;
  check_tiles_fit(sheet, rows.layout().size);
  // For each tile, the first row that it or a later one needs.
  std::vector<int> tops(sheet.tiles.size() + 1, INT32_MAX);
  for (size_t tile = sheet.tiles.size(); tile-- > 0;)
    tops[tile] = std::min(tops[tile + 1], sheet.tiles[tile].area.y);
  std::vector<Image> bands;
  for (size_t first = 0; first < sheet.tiles.size(); first += tiles_a_turn) {
    const auto tiles =
        std::span(sheet.tiles).subspan(first, std::min(tiles_a_turn, sheet.tiles.size() - first));
    const size_t read = bands.size();
    for (const SheetTile& tile : tiles)
      bands.resize(std::max<size_t>(bands.size(), band_count({1, tile.area.bottom()})));
    workers.for_each(bands.size() - read, [&](size_t band) {
      bands[read + band] = rows.read_band(static_cast<int>(read + band));
    });
    std::vector<Frame> frames(tiles.size());
    workers.for_each(tiles.size(), [&](size_t index) {
      const Rect area = tiles[index].area;
      Image pixels(rows.layout().resized(area.size()));
      for (int band = area.y / band_rows; band * band_rows < area.bottom(); ++band)
        paste(bands[band], pixels, {-area.x, band * band_rows - area.y});
      frames[index] = tile_frame(std::move(pixels), sheet, tiles[index]);
    });
    const size_t done = std::min<size_t>(bands.size(), tops[first + tiles.size()] / band_rows);
    for (Image& band : std::span(bands).first(done)) band = Image();
    take(first, std::move(frames));
  }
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
