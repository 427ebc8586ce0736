#pragma once

// Netpbm: "P" and a digit, then the width, the height and (but for bitmaps) the greatest value, as decimal
// numbers between white space and # comments.
//   P1, P2, P3  a bitmap (1 is black), grey and RGB, as more numbers
//   P4, P5, P6  the same after one white byte, as bits, bytes or big-endian words

#include "scanloom/model/image.hpp"

namespace scanloom {

bool is_pnm(ByteView file);
/// Samples are scaled to 8 bits, or to 16 when their greatest value is over 255.
Image decode_pnm(ByteView file);

}  // namespace scanloom
