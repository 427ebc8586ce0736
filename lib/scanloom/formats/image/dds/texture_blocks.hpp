#pragma once

// Direct3D's block compression, which stores 4x4 pixels as endpoints and an index a pixel between them.
//   BC1  two 565 colours, and 2-bit indices. When the first is not the greater, index 3 is transparent
//   BC2  4 bits of alpha a pixel, then BC1's colours
//   BC3  alpha as a BC4 block, then BC1's colours
//   BC4  one channel: two bytes, and 3-bit indices. When the first is not the greater, 6 is 0 and 7 is 255
//   BC5  red and green, as two BC4 blocks

#include <array>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/model/image.hpp"

namespace scanloom {

enum class BlockCodec { bc1, bc2, bc3, bc4, bc4_signed, bc5, bc5_signed, bc7 };

using TexelBlock = std::array<Rgba, 16>;

/// Reads the blocks that cover `size`. BC4 gives grey, BC5 RGB and the rest RGBA. Signed values are stored
/// plus 128, and BC5's blue is the value for 0.
Image decode_texture_blocks(ByteReader& in, Size size, BlockCodec codec);

}  // namespace scanloom
