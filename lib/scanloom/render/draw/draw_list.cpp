#include "scanloom/render/draw/draw_list.hpp"

#include <algorithm>

#include "scanloom/model/rgb_kernels.hpp"
#include "scanloom/render/draw/blitter.hpp"

namespace scanloom {
namespace {

/// A band is drawn in strips this wide, so that all its layers meet in the processor's cache.
constexpr int strip_width = 256;
/// Rows a power of two apart would crowd into a few of the cache's sets.
constexpr int strip_stride = strip_width + 16;

/// The items that touch each strip of `band`, in order.
std::vector<std::vector<const DrawItem*>> items_by_strip(const std::vector<DrawItem>& items, Rect band) {
  std::vector<std::vector<const DrawItem*>> strips((band.w + strip_width - 1) / strip_width);
  for (const DrawItem& item : items) {
    const Rect part = item.part_of(band);
    if (part.empty()) continue;
    const int last = (part.right() - 1 - band.x) / strip_width;
    for (int strip = (part.x - band.x) / strip_width; strip <= last; ++strip) strips[strip].push_back(&item);
  }
  return strips;
}

void store_strip(const Canvas& canvas, Image& rows, int left) {
  for (int y = 0; y < canvas.area.h; ++y) {
    const std::span<const Rgba> pixels(canvas.pixels + y * canvas.stride, canvas.area.w);
    if (rows.kind() == PixelKind::rgb) {
      drop_alpha(pixels, &rows.row(y)[3 * left]);
    } else if (rows.kind() == PixelKind::rgba) {
      std::ranges::copy(pixels, &rows.rgba_row(y)[left]);
    } else {
      std::ranges::transform(pixels, &rows.row(y)[left], &Rgba::r);
    }
  }
}

class DrawnRows : public RowSource {
 public:
  DrawnRows(DrawList list, Rect area, Backdrop backdrop)
      : list_(std::move(list)), area_(area), covered_(backdrop.covered), fill_(backdrop.color) {
    layout_ = {area.size(), covered_ || fill_.a == 255 ? PixelKind::rgb : PixelKind::rgba};
    if (backdrop.palette) {
      layout_ = {area.size(), PixelKind::indexed, 8, std::move(*backdrop.palette)};
      fill_ = {backdrop.index, 0, 0};
    }
  }

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    const Rect area = band_area(area_.size(), band).moved(area_.corner());
    const std::vector<DrawItem> items = list_(area);
    Image rows(layout_.resized(area.size()));
    std::vector<Rgba> pixels(static_cast<size_t>(strip_stride) * area.h);
    int left = 0;
    for (const std::vector<const DrawItem*>& strip : items_by_strip(items, area)) {
      const Rect part{area.x + left, area.y, std::min(strip_width, area.w - left), area.h};
      const Canvas canvas{pixels.data(), strip_stride, part, rows.indexed()};
      left += strip_width;
      // A band starts as zeros, so the space between a world's maps needs no work.
      if (strip.empty() && (rows.indexed() ? fill_.r == 0 : fill_ == clear_color)) continue;
      if (covered_ && !rows.indexed() &&
          std::ranges::all_of(strip, [](const DrawItem* item) { return is_plain_copy(*item); })) {
        for (const DrawItem* item : strip) copy_as_rgb(*item, part, rows, area.corner());
        continue;
      }
      if (!covered_) std::ranges::fill(pixels, fill_);
      for (const DrawItem* item : strip) blit(*item, canvas);
      store_strip(canvas, rows, part.x - area.x);
    }
    return rows;
  }

 private:
  DrawList list_;
  Rect area_;
  bool covered_;
  Rgba fill_;
  ImageLayout layout_;
};

}  // namespace

std::unique_ptr<RowSource> draw_rows(DrawList list, Rect area, Backdrop backdrop) {
  return std::make_unique<DrawnRows>(std::move(list), area, std::move(backdrop));
}

}  // namespace scanloom
