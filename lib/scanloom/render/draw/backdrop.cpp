#include "scanloom/render/draw/backdrop.hpp"

#include "scanloom/model/pixels.hpp"
#include "scanloom/model/rgb_kernels.hpp"
#include "scanloom/render/draw/blend_kernels.hpp"

namespace scanloom {
namespace {

class RowsOverBackdrop : public RowSource {
 public:
  RowsOverBackdrop(std::unique_ptr<RowSource> picture, Rgba color)
      : picture_(std::move(picture)), color_(color), layout_(picture_->layout()) {
    for (Rgba& entry : layout_.palette.colors) entry = blend_over(entry, color);
    if (layout_.kind != PixelKind::indexed)
      layout_ = {layout_.size, color.a == 255 ? PixelKind::rgb : PixelKind::rgba};
  }

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    Image rows = picture_->read_band(band);
    if (!rows.indexed()) return blended(rows);
    rows.palette() = layout_.palette;
    return rows;
  }

 private:
  [[nodiscard]] Image blended(const Image& rows) const {
    Image result(layout_.resized(rows.size()));
    std::vector<Rgba> above(rows.width());
    std::vector<Rgba> under;
    for (int y = 0; y < rows.height(); ++y) {
      pixels_to_rgba(rows.layout(), rows.row(y), above);
      under.assign(above.size(), color_);
      blend_block({above.data(), 0, under.data(), 0, {rows.width(), 1}}, 255);
      if (result.kind() == PixelKind::rgb) {
        drop_alpha(under, result.row(y).data());
      } else {
        std::ranges::copy(under, result.rgba_row(y).begin());
      }
    }
    return result;
  }

  std::unique_ptr<RowSource> picture_;
  Rgba color_;
  ImageLayout layout_;
};

}  // namespace

std::unique_ptr<RowSource> over_backdrop(std::unique_ptr<RowSource> picture, Rgba color) {
  const PixelKind kind = picture->layout().kind;
  if (kind == PixelKind::rgb || kind == PixelKind::grey || color.a == 0) return picture;
  return std::make_unique<RowsOverBackdrop>(std::move(picture), color);
}

}  // namespace scanloom
