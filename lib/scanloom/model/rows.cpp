#include "scanloom/model/rows.hpp"

#include "scanloom/base/error.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

class RowsFromFunction : public RowSource {
 public:
  RowsFromFunction(ImageLayout layout, std::function<Image(int)> read)
      : layout_(std::move(layout)), read_(std::move(read)) {}
  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }
  Image read_band(int band) override { return read_(band); }

 private:
  ImageLayout layout_;
  std::function<Image(int)> read_;
};

}  // namespace

std::unique_ptr<RowSource> rows_from(ImageLayout layout, std::function<Image(int band)> read_band) {
  return std::make_unique<RowsFromFunction>(std::move(layout), std::move(read_band));
}

std::unique_ptr<RowSource> rows_of(std::shared_ptr<const Image> image) {
  const Image& whole = *image;
  return rows_from(whole.layout(), [held = std::move(image)](int band) {
    return crop(*held, band_area(held->size(), band));
  });
}

std::unique_ptr<RowSource> rows_in_file(std::string path, std::shared_ptr<RowSource> rows) {
  const ImageLayout& layout = rows->layout();
  return rows_from(layout, [file = std::move(path), source = std::move(rows)](int band) {
    return in_file(file, [&] { return source->read_band(band); });
  });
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

std::unique_ptr<RowSource> painted_rows(const ImageLayout& layout, Point corner, BandPainter paint) {
  return rows_from(layout, [layout, corner, painter = std::move(paint)](int band) {
    const Rect area = band_area(layout.size, band);
    Image pixels(layout.resized(area.size()));
    painter(pixels, corner + area.corner());
    return pixels;
  });
}

}  // namespace scanloom
