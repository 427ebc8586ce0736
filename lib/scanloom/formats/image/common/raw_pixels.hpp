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
  /// Red and blue change places.
  bool blue_first = false;
};

/// Channels are narrowed by shifting, and unused bits are 0.
Bytes encode_raw_words(const Image& image, RawLayout layout);
/// The bytes R, G, B.
Bytes encode_raw_rgb(const Image& image);
// These take indexed pictures.

/// The pixels with x mod 4 = 0 by rows, then 1, 2 and 3. A width that is no multiple of 4 is an Error.
Bytes encode_mode_x(const Image& image);

/// Bit 0 of every index by rows, then bit 1 and so on. The left pixel is a byte's highest bit, and rows end
/// on whole bytes. By default there are as many planes as the palette needs, less any black that pads it.
Bytes encode_bitplanes(const Image& image, std::optional<int> planes);

/// A grey picture for AND/XOR blits: white where alpha is under 128, and black elsewhere.
Image transparency_mask(const Image& image);

}  // namespace scanloom
