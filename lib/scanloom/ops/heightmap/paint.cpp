#include "scanloom/ops/heightmap/paint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/wide_color.hpp"

namespace scanloom {
namespace {

/// The least change to `layout` that lets it hold `color`.
ImageLayout layout_with_room_for(ImageLayout layout, Rgba color) {
  std::vector<Rgba>& entries = layout.palette.colors;
  if (layout.kind == PixelKind::indexed) {
    if (std::ranges::count(entries, color) == 0) entries.push_back(color);
    if (entries.size() <= limits::palette_colors) return layout;
    const bool opaque = std::ranges::all_of(entries, [](Rgba entry) { return entry.a == 255; });
    return {layout.size, opaque ? PixelKind::rgb : PixelKind::rgba};
  }
  const bool grey = layout.channels() < 3 && color.r == color.g && color.g == color.b;
  if (layout.channels() % 2 == 0 || color.a != 255) {
    layout.kind = grey ? PixelKind::grey_alpha : PixelKind::rgba;
  } else {
    layout.kind = grey ? PixelKind::grey : PixelKind::rgb;
  }
  return layout;
}

Image band_in_layout(Image band, const ImageLayout& layout) {
  if (band.kind() == layout.kind) {
    band.palette() = layout.palette;
    return band;
  }
  Image result(layout.resized(band.size()));
  std::vector<WideColor> colors(band.width());
  for (int y = 0; y < band.height(); ++y) {
    pixels_to_wide(band.layout(), band.row(y), colors);
    wide_to_pixels(layout, colors, result.row(y));
  }
  return result;
}

void paint_pixel(Image& image, Point at, Rgba color) {
  if (image.indexed()) {
    const std::vector<Rgba>& entries = image.palette().colors;
    image.row(at.y)[at.x] = static_cast<uint8_t>(std::ranges::find(entries, color) - entries.begin());
  } else {
    wide_to_pixels(image.layout(), std::array{widen(color)},
                   image.row(at.y).subspan(at.x * image.layout().pixel_bytes()));
  }
}

class RowsWithPaints : public RowSource {
 public:
  RowsWithPaints(std::unique_ptr<RowSource> source, std::vector<Paint> paints)
      : source_(std::move(source)), paints_(std::move(paints)), layout_(source_->layout()) {
    for (const Paint& paint : paints_) layout_ = layout_with_room_for(std::move(layout_), paint.color);
  }

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    Image rows = band_in_layout(source_->read_band(band), layout_);
    const Rect area = band_area(layout_.size, band);
    for (const Paint& paint : paints_) {
      if (area.contains(paint.cell)) paint_pixel(rows, paint.cell - area.corner(), paint.color);
    }
    return rows;
  }

 private:
  std::unique_ptr<RowSource> source_;
  std::vector<Paint> paints_;
  ImageLayout layout_;
};

}  // namespace

std::unique_ptr<RowSource> with_paints(std::unique_ptr<RowSource> source, std::vector<Paint> paints) {
  const Size size = source->layout().size;
  for (const Paint& paint : paints) {
    if (size.contains(paint.cell)) continue;
    throw Error(fmt::format("the paint at {},{} is outside the {}x{} map", paint.cell.x, paint.cell.y, size.w,
                            size.h))
        .hint(fmt::format("--paint takes cells from 0,0 to {},{}", size.w - 1, size.h - 1));
  }
  return std::make_unique<RowsWithPaints>(std::move(source), std::move(paints));
}

}  // namespace scanloom
