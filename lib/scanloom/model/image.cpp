#include "scanloom/model/image.hpp"

#include <fmt/core.h>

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

Rgba Image::color_at(Point p) const {
  Rgba color;
  pixels_to_rgba(layout_, row(p.y).subspan(p.x * layout_.pixel_bytes()), {&color, 1});
  return color;
}

}  // namespace scanloom
