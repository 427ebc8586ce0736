#include "scanloom/model/painted_rows.hpp"

namespace scanloom {
namespace {

class PaintedRows : public RowSource {
 public:
  PaintedRows(ImageLayout layout, Point corner, BandPainter paint)
      : layout_(std::move(layout)), corner_(corner), paint_(std::move(paint)) {}

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    const Rect area = band_area(layout_.size, band);
    Image pixels(layout_.resized(area.size()));
    paint_(pixels, corner_ + area.corner());
    return pixels;
  }

 private:
  ImageLayout layout_;
  Point corner_;
  BandPainter paint_;
};

}  // namespace

std::unique_ptr<RowSource> painted_rows(ImageLayout layout, Point corner, BandPainter paint) {
  return std::make_unique<PaintedRows>(std::move(layout), corner, std::move(paint));
}

}  // namespace scanloom
