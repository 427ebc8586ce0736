#include "scanloom/model/scale.hpp"

#include <atomic>
#include <cmath>
#include <cstring>
#include <mutex>

#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

template <size_t PixelBytes>
void gather_fixed_pixels(const uint8_t* from, std::span<const int> columns, uint8_t* to) {
  for (const int column : columns) {
    std::memcpy(to, from + column * PixelBytes, PixelBytes);
    to += PixelBytes;
  }
}

void gather_row_pixels(ByteView from, std::span<const int> columns, std::span<uint8_t> to) {
  switch (to.size() / columns.size()) {
    case 1:
      return gather_fixed_pixels<1>(from.data(), columns, to.data());
    case 2:
      return gather_fixed_pixels<2>(from.data(), columns, to.data());
    case 3:
      return gather_fixed_pixels<3>(from.data(), columns, to.data());
    case 4:
      return gather_fixed_pixels<4>(from.data(), columns, to.data());
    case 6:
      return gather_fixed_pixels<6>(from.data(), columns, to.data());
    default:
      return gather_fixed_pixels<8>(from.data(), columns, to.data());
  }
}

class ScaledRows : public RowSource {
 public:
  ScaledRows(std::unique_ptr<RowSource> source, Scale scale)
      : source_(std::move(source)),
        layout_(source_->layout().resized(scaled_size(source_->layout().size, scale))),
        columns_(nearest_samples(source_->layout().size.w, layout_.size.w, scale.x)),
        rows_(nearest_samples(source_->layout().size.h, layout_.size.h, scale.y)),
        source_bands_(band_count(source_->layout().size)) {
    for (const int row : rows_) ++source_bands_[row / band_rows].rows_to_serve;
  }

  [[nodiscard]] const ImageLayout& layout() const override { return layout_; }

  Image read_band(int band) override {
    const Rect area = band_area(layout_.size, band);
    Image scaled(layout_.resized(area.size()));
    for (int y = 0; y < area.h; ++y) {
      const int row = rows_[area.y + y];
      SourceBand& held = source_bands_[row / band_rows];
      if (y > 0 && row == rows_[area.y + y - 1]) {
        std::ranges::copy(scaled.row(y - 1), scaled.row(y).begin());
      } else {
        gather_row_pixels(pixels_of(row / band_rows).row(row % band_rows), columns_, scaled.row(y));
      }
      if (--held.rows_to_serve == 0) held.pixels = {};
    }
    return scaled;
  }

 private:
  struct SourceBand {
    std::mutex reading;
    Image pixels;
    std::atomic<int> rows_to_serve = 0;
  };

  const Image& pixels_of(int band) {
    SourceBand& held = source_bands_[band];
    const std::lock_guard lock(held.reading);
    if (held.pixels.bytes().empty()) held.pixels = source_->read_band(band);
    return held.pixels;
  }

  std::unique_ptr<RowSource> source_;
  ImageLayout layout_;
  std::vector<int> columns_;
  std::vector<int> rows_;
  std::vector<SourceBand> source_bands_;
};

}  // namespace

Size scaled_size(Size size, Scale scale) {
  const auto side = [](int length, double factor) {
    return static_cast<int64_t>(std::clamp(length * factor, 1.0, double{INT32_MAX}));
  };
  const int64_t width = side(size.w, scale.x);
  const int64_t height = side(size.h, scale.y);
  limits::check_image_size(width, height, limits::rendered_pixels);
  return {static_cast<int>(width), static_cast<int>(height)};
}

std::vector<int> nearest_samples(int source_length, int scaled_length, double factor) {
  std::vector<int> samples(scaled_length);
  for (int i = 0; i < scaled_length; ++i) {
    samples[i] = static_cast<int>(std::min(std::ceil((i + 0.5) / factor) - 1, source_length - 1.0));
  }
  return samples;
}

std::unique_ptr<RowSource> scale_rows(std::unique_ptr<RowSource> source, Scale scale) {
  if (scale == Scale{}) return source;
  return std::make_unique<ScaledRows>(std::move(source), scale);
}

}  // namespace scanloom
