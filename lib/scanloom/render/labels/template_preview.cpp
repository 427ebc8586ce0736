#include "scanloom/render/labels/template_preview.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scanloom/model/pixels.hpp"
#include "scanloom/render/labels/text.hpp"

namespace scanloom {
namespace {

constexpr Rgba preview_paper{24, 26, 32};
constexpr Rgba preview_outside{44, 47, 56};
constexpr Rgba preview_light_check{128, 132, 142};
constexpr Rgba preview_dark_check{108, 112, 122};
constexpr Rgba preview_extent{90, 255, 120};
constexpr Rgba preview_anchor{255, 240, 0};
constexpr Rgba preview_warning{255, 150, 0};
constexpr Rgba preview_error{255, 0, 0};
constexpr Rgba preview_shadow{0, 0, 0};

Rect grown_by(Rect area, int margin) {
  return {area.x - margin, area.y - margin, area.w + 2 * margin, area.h + 2 * margin};
}

Rgba over_opaque(Rgba color, Rgba under) {
  const auto mix = [&](uint8_t top, uint8_t bottom) {
    return static_cast<uint8_t>((top * color.a + bottom * (255 - color.a) + 127) / 255);
  };
  return {mix(color.r, under.r), mix(color.g, under.g), mix(color.b, under.b)};
}

class PreviewCanvas {
 public:
  PreviewCanvas(Size template_size, int scale)
      : scale_(scale),
        image_(filled_image(grown_by(enlarged(Rect::of(template_size)), preview_margin).size(),
                            preview_paper)) {}

  /// Where an area of the template lies in the preview.
  [[nodiscard]] Rect enlarged(Rect area) const {
    return {preview_margin + area.x * scale_, preview_margin + area.y * scale_, area.w * scale_,
            area.h * scale_};
  }
  [[nodiscard]] Rect enlarged(Point pixel) const { return enlarged(Rect::at(pixel, {1, 1})); }

  void fill(Rect area, Rgba color) {
    const Rect part = intersect(area, Rect::of(image_.size()));
    for (int y = part.y; y < part.bottom(); ++y)
      std::ranges::fill(image_.rgba_row(y).subspan(part.x, part.w), color);
  }
  /// Draws the outermost pixels of `area`.
  void outline(Rect area, Rgba color) {
    for (const int y : {area.y, area.bottom() - 1}) fill({area.x, y, area.w, 1}, color);
    for (const int x : {area.x, area.right() - 1}) fill({x, area.y, 1, area.h}, color);
  }
  /// Moves the text as far as is needed to keep it in the picture.
  void label(Point corner, std::string_view text, Rgba color) {
    const Size size = text_size(text);
    draw_outlined_text(
        image_,
        {std::min(corner.x, image_.width() - size.w - 1), std::min(corner.y, image_.height() - size.h)}, text,
        color);
  }
  /// Enlarges an area of the template, given the preview's colour for each of its pixels.
  template <typename ColorOf>
  void paint(Rect area, ColorOf color_of) {
    for (int y = area.y; y < area.bottom(); ++y) {
      for (int x = area.x; x < area.right(); ++x) fill(enlarged(Point{x, y}), color_of(Point{x, y}));
    }
  }

  Image finish() { return std::move(image_); }

 private:
  int scale_;
  Image image_;
};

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

int preview_scale(Size template_size) {
  const int side = std::max(template_size.w, template_size.h);
  return side > 4096 ? 1 : std::clamp(1400 / side, 2, 12);
}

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
