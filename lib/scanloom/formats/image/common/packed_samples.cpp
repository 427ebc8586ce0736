#include "scanloom/formats/image/common/packed_samples.hpp"

#include <algorithm>

namespace scanloom {

void unpack_samples(ByteView packed, int bits, std::span<uint8_t> samples) {
  if (bits == 8) {
    std::copy_n(packed.begin(), samples.size(), samples.begin());
    return;
  }
  for (size_t i = 0, bit = 0; i < samples.size(); ++i, bit += bits) {
    samples[i] = packed[bit / 8] >> (8 - bits - bit % 8) & ((1 << bits) - 1);
  }
}

void pack_samples(ByteView samples, int bits, std::span<uint8_t> packed) {
  std::ranges::fill(packed, 0);
  for (size_t i = 0, bit = 0; i < samples.size(); ++i, bit += bits) {
    packed[bit / 8] |= (samples[i] & ((1 << bits) - 1)) << (8 - bits - bit % 8);
  }
}

}  // namespace scanloom
