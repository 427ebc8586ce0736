#include "scanloom/formats/image/common/masked_pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "scanloom/base/error.hpp"

namespace scanloom {
namespace {

void unmask_channel(ByteView rows, size_t stride, int bytes, uint32_t mask, Image& image, int channel) {
  if (mask == 0) return;
  const int shift = std::countr_zero(mask);
  const uint64_t most = mask >> shift;
  if (!std::has_single_bit(most + 1) || uint64_t{mask} >> (8 * bytes) != 0) {
    throw Error(
        fmt::format("the channel mask {:#x} is not a run of bits in a {}-bit pixel", mask, 8 * bytes));
  }
  const size_t step = image.layout().pixel_bytes();
  const bool wide = image.depth() == 16;
  const uint64_t full = wide ? 65535 : 255;
  const int first_byte = shift / 8;
  const int end_byte = (31 - std::countl_zero(mask)) / 8 + 1;
  for (int y = 0; y < image.height(); ++y) {
    const uint8_t* in = &rows[y * stride];
    uint8_t* out = image.row(y).data() + channel * image.depth() / 8;
    for (int x = 0, width = image.width(); x < width; ++x, in += bytes, out += step) {
      uint32_t pixel = 0;
      for (int i = first_byte; i < end_byte; ++i) pixel |= uint32_t{in[i]} << (8 * i);
      const uint64_t value = pixel >> shift & most;
      const uint64_t sample = most == full ? value : (value * full + most / 2) / most;
      out[0] = static_cast<uint8_t>(wide ? sample >> 8 : sample);
      if (wide) out[1] = static_cast<uint8_t>(sample);
    }
  }
}

}  // namespace

Image unmask_pixels(ByteView rows, size_t stride, Size size, const PixelMasks& masks) {
  const int colors = masks.grey ? 1 : 3;
  const PixelKind opaque = masks.grey ? PixelKind::grey : PixelKind::rgb;
  const PixelKind with_alpha = masks.grey ? PixelKind::grey_alpha : PixelKind::rgba;
  Image image({size, masks.alpha != 0 ? with_alpha : opaque, masks.depth});
  for (int channel = 0; channel < colors; ++channel) {
    unmask_channel(rows, stride, masks.bytes, masks.color.at(channel), image, channel);
  }
  unmask_channel(rows, stride, masks.bytes, masks.alpha, image, colors);
  return image;
}

void unpremultiply(Image& image, uint8_t matte) {
  const size_t channels = image.layout().channels();
  if (channels % 2 != 0) return;
  for (std::span rest = image.bytes(); !rest.empty(); rest = rest.subspan(channels)) {
    const int alpha = rest[channels - 1];
    if (alpha == 0) continue;
    for (uint8_t& sample : rest.first(channels - 1)) {
      sample = static_cast<uint8_t>(
          std::clamp((sample * 255 - matte * (255 - alpha) + alpha / 2) / alpha, 0, 255));
    }
  }
}

}  // namespace scanloom
