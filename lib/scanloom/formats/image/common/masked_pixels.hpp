#pragma once

// Little-endian pixels whose channels are named by bit masks, as BMP, TGA and DDS store them.

#include <array>

#include "scanloom/model/image.hpp"

namespace scanloom {

struct PixelMasks {
  /// Of a pixel: 1 to 4.
  int bytes = 4;
  /// Red, green and blue; with `grey`, the first alone. A channel with no mask is 0.
  std::array<uint32_t, 3> color{0xFF0000, 0xFF00, 0xFF};
  /// 0 when the pixels are opaque.
  uint32_t alpha = 0;
  bool grey = false;
  /// Of the result: 8 or 16.
  int depth = 8;
};

constexpr std::array<uint32_t, 3> masks_555{0x7C00, 0x3E0, 0x1F};

/// Scales each channel to that depth. `rows` holds all of them, `stride` bytes apart. A mask with a gap in
/// it, or outside the pixel, is an Error.
Image unmask_pixels(ByteView rows, size_t stride, Size size, const PixelMasks& masks);

/// Divides the colours of an 8-bit picture by its alpha, if it has any. `matte` is the level that they were
/// blended over.
void unpremultiply(Image& image, uint8_t matte = 0);

}  // namespace scanloom
