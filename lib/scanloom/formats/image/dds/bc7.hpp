#pragma once

// BC7 (Khronos Data Format Specification, "BPTC"). From its lowest bit, a block of 16 bytes has: its mode, as
// that many zeros and a one; a partition of the pixels into subsets; a rotation of channels; an index
// selector; two endpoints a subset, channel by channel; the endpoints' low bits; and one or two indices a
// pixel.

#include "scanloom/formats/image/dds/texture_blocks.hpp"

namespace scanloom {

TexelBlock decode_bc7_block(ByteView block);

}  // namespace scanloom
