#pragma once

// Windows and OS/2 BMP, little-endian.
//   0   "BM", the file's size, 4 spare bytes, the offset of the pixels
//   14  the header's own size, width, height (negative when the top row is first), planes, bits a pixel.
//       OS/2's 12-byte header ends here, and has 16-bit sides
//   30  compression, the pixels' size, two resolutions, the palette's size, a spare
//   54  masks for red, green, blue and alpha, within the header or after it
// Then palette entries of B, G, R and (but for the 12-byte header) a spare, and rows padded to 4 bytes.

#include "scanloom/model/image.hpp"

namespace scanloom {

bool is_bmp(ByteView file);
Image decode_bmp(ByteView file);
/// 8-bit for indexed and grey pictures, 32-bit for those with an alpha channel, else 24-bit.
Bytes encode_bmp(const Image& image);

}  // namespace scanloom
