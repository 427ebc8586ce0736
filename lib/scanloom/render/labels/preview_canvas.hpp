#pragma once

// What the previews of faults are drawn with.

#include <algorithm>

#include "scanloom/model/pixels.hpp"
#include "scanloom/render/labels/text.hpp"

namespace scanloom {

constexpr Rgba preview_paper{24, 26, 32};
constexpr Rgba preview_light_check{128, 132, 142};
constexpr Rgba preview_dark_check{108, 112, 122};
constexpr Rgba preview_error{255, 0, 0};
constexpr Rgba preview_shadow{0, 0, 0};

/// Around the enlarged picture, for the marks at its edges.
constexpr int preview_margin = 20;

/// The enlargement at which a picture of this size about fills a screen: from 2 to 12, or 1 for a vast one.
constexpr int preview_scale(Size size) {
  const int side = std::max(size.w, size.h);
  return side > 4096 ? 1 : std::clamp(1400 / side, 2, 12);
}

constexpr Rect grown_by(Rect area, int margin) {
  return {area.x - margin, area.y - margin, area.w + 2 * margin, area.h + 2 * margin};
}

constexpr Rgba over_opaque(Rgba color, Rgba under) {
  const auto mix = [&](uint8_t top, uint8_t bottom) {
    return static_cast<uint8_t>((top * color.a + bottom * (255 - color.a) + 127) / 255);
  };
  return {mix(color.r, under.r), mix(color.g, under.g), mix(color.b, under.b)};
}

/// An 8-bit RGBA picture: another one enlarged, inside a margin.
class PreviewCanvas {
 public:
  PreviewCanvas(Size size, int scale)
      : scale_(scale),
        image_(filled_image(grown_by(enlarged(Rect::of(size)), preview_margin).size(), preview_paper)) {}

  /// Where an area of the picture lies in the preview.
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
  /// Enlarges an area of the picture, given the preview's colour for each of its pixels.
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

}  // namespace scanloom
