// The proportions here are the look of every generated tile. Users keep goldens of it, so they stay as they
// are.

#include "scanloom/ops/terrain/fringe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/terrain/contour.hpp"

namespace scanloom {
namespace {

constexpr int ground_thousandths(int thousandths) {
  return thousandths * ground_unit / 1000;
}

/// The depths that cover the pixels along a side, and that leave the middle ones free.
void set_fringe_bounds(ContourStyle& style, TileShape shape) {
  const int side = std::min(shape.texture.w, shape.texture.h);
  style.least = ground_unit * (shape.iso ? 3 : 1) / (2 * side);
  style.most = shape.iso ? ground_unit * (side - 1) / (2 * side) : ground_unit * (side / 2 - 1) / (side - 1);
}

ContourStyle overlay_contour_style(TileShape shape, const FringeSettings& settings) {
  ContourStyle style{.depth = ground_thousandths(settings.depth) * (1000 - settings.roughness / 2) / 1000};
  set_fringe_bounds(style, shape);
  const int room = std::min(ground_thousandths(settings.depth), ground_unit / 2 - style.depth);
  if (settings.edge != EdgeKind::hard) style.blur = std::min(room * 4 / 5, style.most - style.least);
  const int room_beyond = std::max(0, style.most - style.blur / 3 - style.depth);
  style.headland = std::min(room_beyond * 3 / 4, room * settings.roughness / 600);
  style.bay = (style.depth - style.blur / 3) * settings.roughness / 1000;
  style.fillet = room_beyond * 9 / 4;
  style.chamfer = style.depth / 5;
  style.tuft = room * settings.roughness / 2000;
  return style;
}

ContourStyle dual_contour_style(const FringeSettings& settings) {
  ContourStyle style{.depth = ground_unit / 2,
                     .least = ground_unit / 16,
                     .most = ground_unit - ground_unit / 16,
                     .balanced = true};
  if (settings.edge != EdgeKind::hard) style.blur = ground_unit / 4;
  style.headland = style.bay = ground_thousandths(settings.roughness) / 5;
  style.chamfer = style.depth / 7;
  style.tuft = ground_thousandths(settings.roughness) / 5;
  return style;
}

/// A road is what the fringes of the ground beside it leave free.
ContourStyle road_contour_style(TileShape shape, bool river, const FringeSettings& settings) {
  ContourStyle style{.depth = ground_thousandths(1000 - settings.width) / 2,
                     .fillet = ground_unit,
                     .balanced = true,
                     .meander = river};
  set_fringe_bounds(style, shape);
  style.most = ground_unit;
  const int room = std::min(style.depth, ground_thousandths(settings.width) / 2);
  if (settings.edge != EdgeKind::hard) style.blur = room * 4 / 5;
  style.headland = style.bay = room * settings.roughness / (river ? 1600 : 4000);
  style.tuft = room * settings.roughness / (river ? 2400 : 1600);
  return style;
}

ContourStyle contour_style(TileShape shape, SheetLayout layout, const FringeSettings& settings) {
  ContourStyle style = is_road_layout(layout)
                           ? road_contour_style(shape, layout == SheetLayout::river, settings)
                       : layout == SheetLayout::dual ? dual_contour_style(settings)
                                                     : overlay_contour_style(shape, settings);
  style.tufts = std::clamp(std::min(shape.texture.w, shape.texture.h) / 8, 3, 6);
  style.seed = settings.seed;
  return style;
}

/// Two corners along a side are a fringe half a tile deep, and three are all but the fourth.
Contour dual_contour(const ContourStyle& style, int corners, int variant) {
  if (std::popcount(static_cast<unsigned>(corners)) > 2)
    return {style, {0, corners ^ all_sides}, true, variant};
  const int edges = corners & (corners << 1 | corners >> 3);
  return {style, without_covered_corners({edges, corners}), false, variant};
}

Contour tile_contour(const ContourStyle& style, SheetLayout layout, Neighbours around, int variant) {
  if (layout == SheetLayout::precedence) return {style, around, false, variant};
  if (layout == SheetLayout::dual) return dual_contour(style, around.corners, variant);
  return {style, without_covered_corners(complement(around)), true, variant};
}

}  // namespace

Coverage generated_coverage(TileShape shape, SheetLayout layout, Neighbours around,
                            const FringeSettings& settings, int variant) {
  const Contour contour = tile_contour(contour_style(shape, layout, settings), layout, around, variant);
  return {shape.size(), [&](Point pixel) { return contour.coverage(shape.ground_at(pixel)); }};
}

MaskSheet::MaskSheet(const Image& picture, TileShape shape, SheetLayout layout)
    : shape_(shape), grid_(sheet_grid(layout)), cell_(shape.size()) {
  if (picture.width() == grid_.w * shape.texture.w) cell_ = shape.texture;
  const Size wanted{grid_.w * cell_.w, grid_.h * cell_.h};
  if (picture.width() != wanted.w || picture.height() % wanted.h != 0) {
    throw Error(fmt::format("a mask sheet of {} x {} tiles of {}x{} is {}x{}, and this is {}x{}", grid_.w,
                            grid_.h, cell_.w, cell_.h, wanted.w, wanted.h, picture.width(), picture.height()))
        .hint("start from the sheet that this command makes of a white texture");
  }
  limits::check(picture.height() / wanted.h, limits::terrain_variants, "variants");
  values_ = Grid<uint8_t>(picture.size());
  const Image colors = to_rgba(picture);
  for (int y = 0; y < colors.height(); ++y) {
    std::ranges::transform(colors.rgba_row(y), values_.row(y).begin(), [](Rgba color) {
      return static_cast<uint8_t>(std::max({color.r, color.g, color.b}) * color.a / 255);
    });
  }
}

Coverage MaskSheet::coverage(int slot, int variant) const {
  const Point corner{slot % grid_.w * cell_.w, (variant % variants() * grid_.h + slot / grid_.w) * cell_.h};
  const bool projected = cell_ != shape_.size();
  return {shape_.size(), [&](Point pixel) {
            const Point inside = shape_.nearest_inside(pixel);
            if (!projected) return values_[corner + inside];
            const Point ground = shape_.ground_at(inside);
            return values_[corner + Point{ground.x * cell_.w / (ground_unit + 1),
                                          ground.y * cell_.h / (ground_unit + 1)}];
          }};
}

}  // namespace scanloom
