#pragma once

// Pixels with no header, as a frame buffer or a blitter takes them.

#include "scanloom/model/image.hpp"

namespace scanloom {

/// The bits that each channel keeps, from the high end of a little-endian word: alpha, red, green, blue.
struct RawLayout {
  int bytes = 0;
  int alpha = 0;
  int red = 0;
  int green = 0;
  int blue = 0;
};

/// Channels are narrowed by shifting, and unused bits are 0.
Bytes encode_raw_words(const Image& image, RawLayout layout);
/// The bytes R, G, B.
Bytes encode_raw_rgb(const Image& image);
/// A grey picture for AND/XOR blits: white where alpha is under 128, and black elsewhere.
Image transparency_mask(const Image& image);

}  // namespace scanloom
