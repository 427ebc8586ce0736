#pragma once

// Truevision TGA, little-endian.
//   0   the length of an ID, whether there is a colour map, and the type: 1 mapped, 2 truecolour, 3 grey
//   3   the map's first index and length (16 bits each), and the bits of an entry
//   8   x, y, width, height, then the bits of a pixel
//   17  alpha bits, + 16 when rows run from the right, + 32 when they run from the top
//   18  the ID, the map, the pixels
// RLE adds 8 to the type. A packet starts with its count less 1, + 128 when one pixel is repeated.
// Version 2 ends with the offset of an extension area, whose byte 494 says what alpha means, and a signature.

#include "scanloom/model/image.hpp"

namespace scanloom {

/// Only version 2 has one.
bool has_tga_signature(ByteView file);
Image decode_tga(ByteView file);
/// Uncompressed, from the top, with the picture's own kind of pixels at 8 bits a sample.
Bytes encode_tga(const Image& image);

}  // namespace scanloom
