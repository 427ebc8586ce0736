#include "scanloom/model/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/pixels.hpp"

namespace scanloom {

Image::Image(ImageLayout layout) : layout_(std::move(layout)) {
  limits::check_image_size(width(), height());
  pixels_.resize(layout_.row_bytes() * height());
}

Image::Image(ImageLayout layout, Bytes pixels) : layout_(std::move(layout)), pixels_(std::move(pixels)) {
  limits::check_image_size(width(), height());
  if (pixels_.size() != layout_.row_bytes() * height()) {
    throw Error(fmt::format("{} bytes do not fill a picture of {}x{}", pixels_.size(), width(), height()));
  }
}

Image::Image(ImageLayout layout, const void* pixels, std::ptrdiff_t pitch) : Image(std::move(layout)) {
  if (depth() != 8 && depth() != 16)
    throw Error(fmt::format("a sample has 8 or 16 bits, not {}", depth()))
        .hint("the depth is that of one channel");
  if (pixels == nullptr) throw Error("the pointer to the pixels is null");
  if (static_cast<size_t>(std::abs(pitch)) < layout_.row_bytes()) {
    throw Error(fmt::format("a pitch of {} is less than the {} bytes of a row", pitch, layout_.row_bytes()))
        .hint("the pitch counts bytes, not pixels");
  }
  for (int y = 0; y < height(); ++y)
    std::copy_n(static_cast<const uint8_t*>(pixels) + y * pitch, layout_.row_bytes(), row(y).data());
}

Rgba Image::color_at(Point p) const {
  Rgba color;
  pixels_to_rgba(layout_, row(p.y).subspan(p.x * layout_.pixel_bytes()), {&color, 1});
  return color;
}

}  // namespace scanloom
