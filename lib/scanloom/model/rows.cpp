#include "scanloom/model/rows.hpp"

#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

class RowsInMemory : public RowSource {
 public:
  explicit RowsInMemory(std::shared_ptr<const Image> image) : image_(std::move(image)) {}
  [[nodiscard]] const ImageLayout& layout() const override { return image_->layout(); }
  Image read_band(int band) override { return crop(*image_, band_area(image_->size(), band)); }

 private:
  std::shared_ptr<const Image> image_;
};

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

std::unique_ptr<RowSource> rows_of(std::shared_ptr<const Image> image) {
  return std::make_unique<RowsInMemory>(std::move(image));
}

Image collect_rows(RowSource& source, Workers& workers) {
  const Size size = source.layout().size;
  if (band_count(size) == 1) return source.read_band(0);
  Image image(source.layout());
  workers.for_each(band_count(size), [&](size_t index) {
    const int band = static_cast<int>(index);
    paste(source.read_band(band), image, band_area(size, band).corner());
  });
  return image;
}

void copy_rows(RowSource& source, RowSink& sink, Workers& workers) {
  workers.for_each(band_count(source.layout().size), [&](size_t index) {
    const int band = static_cast<int>(index);
    sink.write_band(band, source.read_band(band));
  });
  sink.finish();
}

std::unique_ptr<RowSource> painted_rows(ImageLayout layout, Point corner, BandPainter paint) {
  return std::make_unique<PaintedRows>(std::move(layout), corner, std::move(paint));
}

}  // namespace scanloom
