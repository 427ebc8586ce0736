#include "scanloom/ops/filmstrip.hpp"

#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {
namespace {

class FilmstripRows : public RowSource {
 public:
  explicit FilmstripRows(std::vector<std::unique_ptr<RowSource>> frames) : frames_(std::move(frames)) {
    const ImageLayout& first = frames_.front()->layout();
    const int64_t width = first.size.w * std::ssize(frames_);
    limits::check_image_size(width, first.size.h, limits::rendered_pixels);
    const Size size{static_cast<int>(width), first.size.h};
    alike_ = std::ranges::all_of(frames_, [&](const auto& frame) { return frame->layout() == first; });
    layout_ = alike_ ? first.resized(size) : ImageLayout{size, PixelKind::rgba};
  }

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    Image strip(layout_.resized(band_area(layout_.size, band).size()));
    Point corner;
    for (const std::unique_ptr<RowSource>& frame : frames_) {
      Image part = frame->read_band(band);
      if (!alike_) part = to_rgba(part);
      paste(part, strip, corner);
      corner.x += part.width();
    }
    return strip;
  }

 private:
  std::vector<std::unique_ptr<RowSource>> frames_;
  ImageLayout layout_;
  bool alike_ = true;
};

}  // namespace

std::unique_ptr<RowSource> filmstrip_rows(std::vector<std::unique_ptr<RowSource>> frames) {
  return std::make_unique<FilmstripRows>(std::move(frames));
}

}  // namespace scanloom
