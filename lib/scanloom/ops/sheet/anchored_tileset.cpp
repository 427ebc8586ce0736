#include "scanloom/ops/sheet/anchored_tileset.hpp"

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/model/common_palette.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/tile_layout.hpp"

namespace scanloom {
namespace {

/// Where a frame lies when its anchor is at (0,0).
Rect area_around_anchor(const Frame& frame) {
  return Rect::at(Point{} - frame.anchor.value_or(Point{}), frame.image.size());
}

Image blank_tile_sheet(const std::vector<Frame>& frames, Size size) {
  const Palette palette = common_palette(frames).value_or(Palette{});
  const std::optional<int> clear = palette.transparent_index();
  if (!clear) return filled_image(size, clear_color);
  Image sheet({size, PixelKind::indexed, 8, palette});
  std::ranges::fill(sheet.bytes(), *clear);
  return sheet;
}

}  // namespace

AnchoredTileset anchored_tileset(const std::vector<Frame>& frames, bool even_sides) {
  Rect cell;
  for (const Frame& frame : frames) cell = unite(cell, area_around_anchor(frame));
  if (even_sides) cell = {cell.x, cell.y - cell.h % 2, cell.w + cell.w % 2, cell.h + cell.h % 2};
  limits::check(std::max(cell.w, cell.h), limits::tile_side,
                "pixels on a side of a tile padded to its anchor");
  const int count = static_cast<int>(frames.size());
  const int columns = columns_without_spares(count);
  const Size size{columns * cell.w, count / columns * cell.h};

  AnchoredTileset result{{.name = "",
                          .tile = cell.size(),
                          .image = {"", size},
                          .offset = {cell.x, cell.bottom()},
                          .alignment = Alignment::bottom_left},
                         blank_tile_sheet(frames, size)};
  for (int id = 0; id < count; ++id) {
    const Image& art = frames[id].image;
    const Point corner =
        result.tileset.tile_area(id, size).corner() + area_around_anchor(frames[id]).corner();
    paste(result.sheet.indexed() ? art : to_rgba(art), result.sheet, corner - cell.corner());
  }
  return result;
}

}  // namespace scanloom
