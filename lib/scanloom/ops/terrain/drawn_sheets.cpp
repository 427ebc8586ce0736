#include "scanloom/ops/terrain/drawn_sheets.hpp"

#include <fmt/format.h>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/terrain/tile_masks.hpp"
#include "scanloom/ops/terrain/tile_paint.hpp"

namespace scanloom {
namespace {

/// Among the autotile's 4 x 6 quarters.
Point autotile_quarter(Neighbours same, Point quarter) {
  const bool across = (same.edges >> (quarter.x == 0 ? 0 : 2) & 1) != 0;
  const bool down = (same.edges >> (quarter.y == 0 ? 1 : 3) & 1) != 0;
  const bool diagonal = (same.corners >> (quarter.y == 0 ? quarter.x : 3 - quarter.x) & 1) != 0;
  if (across && down && !diagonal) return {2 + quarter.x, quarter.y};
  return {across ? 2 - quarter.x : 3 * quarter.x, 2 + (down ? 2 - quarter.y : 3 * quarter.y)};
}

}  // namespace

Image blob_sheet_of_autotile(const Image& autotile) {
  const Size half{autotile.width() / 4, autotile.height() / 6};
  const Size grid = sheet_grid(SheetLayout::blob);
  Image sheet = blank_tiles(autotile, {grid.w * 2 * half.w, grid.h * 2 * half.h});
  for (int slot = 0; slot < grid.area(); ++slot) {
    const std::optional<Neighbours> same = slot_neighbours(SheetLayout::blob, slot);
    for (int n = 0; same && n < 4; ++n) {
      const Point from = autotile_quarter(*same, {n % 2, n / 2});
      paste(crop(autotile, Rect::at({from.x * half.w, from.y * half.h}, half)), sheet,
            {(slot % grid.w * 2 + n % 2) * half.w, (slot / grid.w * 2 + n / 2) * half.h});
    }
  }
  return sheet;
}

Image base_tiles_of_sheets(const TerrainSet& set, const std::vector<Image>& sheets) {
  const Size tile = set.tile;
  const Size grid = sheet_grid(set.layout);
  const int whole =
      set.layout == SheetLayout::blob ? blob_slot({all_sides, all_sides}) : dual_slot(all_sides);
  limits::check_image_size(std::ssize(sheets) * tile.w, int64_t{set.most_frames()} * tile.h);
  Image bases = blank_tiles(sheets.back().width() > 0 ? sheets.back() : Image(ImageLayout{{1, 1}}),
                            {static_cast<int>(sheets.size()) * tile.w, set.most_frames() * tile.h});
  for (int n = 0; n < std::ssize(sheets); ++n) {
    const int frames = set.terrains[n].frames();
    const bool one_tile = sheets[n].size() == Size{tile.w, frames * tile.h};
    if (sheets[n].width() == 0) continue;
    if (!one_tile && sheets[n].size() != Size{grid.w * tile.w, grid.h * set.variants * frames * tile.h}) {
      throw Error(fmt::format(
          "the picture of \"{}\" is {}x{}, which is neither one tile of {}x{} nor a sheet of them",
          set.terrains[n].name, sheets[n].width(), sheets[n].height(), tile.w, tile.h));
    }
    for (int frame = 0; frame < frames; ++frame) {
      const Point cell =
          one_tile ? Point{0, frame} : Point{whole % grid.w, frame * set.variants * grid.h + whole / grid.w};
      paste(crop(sheets[n], Rect::at({cell.x * tile.w, cell.y * tile.h}, tile)), bases,
            {n * tile.w, frame * tile.h});
    }
  }
  return bases;
}

}  // namespace scanloom
