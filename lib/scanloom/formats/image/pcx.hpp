#pragma once

// ZSoft PCX, little-endian.
//   0    0x0A, version, encoding (0 none, 1 RLE), bits a plane
//   4    xmin, ymin, xmax, ymax, all inclusive
//   16   16 RGB entries, for up to 4 bits a pixel
//   65   planes, then the bytes of one row of a plane, then 1 for colour or 2 for grey
//   128  each row's planes in turn
//   end  for 8 bits in one plane, 0x0C and 256 RGB entries
// In RLE a byte from 0xC0 has a count in its low 6 bits, and the value follows.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

bool is_pcx(ByteView file);
Image decode_pcx(ByteView file, Diagnostics& diagnostics);
/// Indexed with 256 entries, or else 24-bit. Alpha is left out.
Bytes encode_pcx(const Image& image);

}  // namespace scanloom
