#include "scanloom/render/labels/template_preview.hpp"

#include <fmt/format.h>

namespace scanloom {
namespace {

constexpr Rgba preview_outside{44, 47, 56};
constexpr Rgba preview_extent{90, 255, 120};
constexpr Rgba preview_anchor{255, 240, 0};
constexpr Rgba preview_warning{255, 150, 0};

/// What lies outside the extent is dimmed, since it is no part of the tile.
void paint_preview_cell(PreviewCanvas& canvas, const Image& image, Rect cell, Rect extent, Rgba transparent) {
  canvas.paint(cell, [&](Point p) {
    const Rgba color = image.color_at(p) == transparent ? clear_color : image.color_at(p);
    if (!extent.contains(p)) return over_opaque(color.with_alpha(color.a / 3), preview_outside);
    return over_opaque(color, ((p.x - extent.x) / 4 + (p.y - extent.y) / 4) % 2 == 0 ? preview_light_check
                                                                                     : preview_dark_check);
  });
  canvas.outline(canvas.enlarged(extent), preview_extent);
}

/// A cross whose open middle is the anchor's pixel.
void mark_preview_anchor(PreviewCanvas& canvas, Point anchor) {
  constexpr int arm = 6;
  const Rect ring = grown_by(canvas.enlarged(anchor), 1);
  const Point middle{ring.x + ring.w / 2, ring.y + ring.h / 2};
  const std::initializer_list<Rect> arms{{ring.x - arm, middle.y, arm, 1},
                                         {ring.right(), middle.y, arm, 1},
                                         {middle.x, ring.y - arm, 1, arm},
                                         {middle.x, ring.bottom(), 1, arm}};
  canvas.outline(grown_by(ring, 1), preview_shadow);
  for (const Rect line : arms) canvas.fill(grown_by(line, 1), preview_shadow);
  for (const Rect line : arms) canvas.fill(line, preview_anchor);
  canvas.outline(ring, preview_anchor);
}

void mark_preview_fault(PreviewCanvas& canvas, const TemplateFault& fault, Rgba color) {
  for (const Point pixel : fault.pixels) {
    int distance = 3;
    for (const Rgba ring : {preview_shadow, color, color, preview_shadow})
      canvas.outline(grown_by(canvas.enlarged(pixel), distance++), ring);
  }
  const Rect first = canvas.enlarged(fault.pixels[0]);
  canvas.label({first.x, first.bottom() + 9}, fmt::format("{},{}", fault.pixels[0].x, fault.pixels[0].y),
               color);
}

}  // namespace

Image draw_template_preview(const Image& image, const TemplateReading& reading, int scale) {
  PreviewCanvas canvas(image.size(), scale);
  canvas.paint(Rect::of(image.size()),
               [&](Point p) { return over_opaque(image.color_at(p), preview_outside); });
  const std::vector<SheetTile>& tiles = reading.sheet.tiles;
  for (size_t tile = 0; tile < tiles.size(); ++tile)
    paint_preview_cell(canvas, image, reading.cells[tile], tiles[tile].area,
                       reading.sheet.transparent.value_or(clear_color));
  for (size_t tile = 0; tile < tiles.size(); ++tile) {
    mark_preview_anchor(canvas, tiles[tile].area.corner() + tiles[tile].anchor);
    canvas.label(canvas.enlarged(reading.cells[tile]).corner() + Point{3, 3}, std::to_string(tile),
                 {255, 255, 255});
  }
  for (const TemplateFault& warning : reading.warnings) mark_preview_fault(canvas, warning, preview_warning);
  if (reading.error) mark_preview_fault(canvas, *reading.error, preview_error);
  return canvas.finish();
}

}  // namespace scanloom
