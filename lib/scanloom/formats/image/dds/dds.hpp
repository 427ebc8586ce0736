#pragma once

// DirectDraw Surface, in little-endian 32-bit fields.
//   0    "DDS ", 124, flags, height, width, pitch, depth, the number of mip levels
//   76   32, the pixel format's flags, a four-letter code, bits a pixel, masks for red, green, blue and alpha
//   108  two sets of capabilities, of which the second marks cube maps and volumes
//   128  after the code "DX10": a DXGI format, dimensions, flags, the array's size, what alpha means
// Then 256 RGBA entries if it is indexed, and the surfaces, each with its largest mip level first.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

/// The largest mip level of the first surface.
Image decode_dds(ByteView file, Diagnostics& diagnostics);

}  // namespace scanloom
