#pragma once

// Samples of 1, 2, 4 or 8 bits, with the leftmost in a byte's high bits, as PNG, PCX and BMP store them.

#include "scanloom/base/bytes.hpp"

namespace scanloom {

constexpr size_t packed_size(size_t count, int bits) {
  return (count * bits + 7) / 8;
}

/// Fills `samples`, a byte each.
void unpack_samples(ByteView packed, int bits, std::span<uint8_t> samples);
/// Fills `packed` from the low `bits` of each sample.
void pack_samples(ByteView samples, int bits, std::span<uint8_t> packed);

}  // namespace scanloom
