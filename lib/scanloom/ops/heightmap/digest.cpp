#include "scanloom/ops/heightmap/digest.hpp"

#include <zlib.h>

#include "scanloom/base/byte_io.hpp"

namespace scanloom {

void HeightmapDigest::add_row(int y, std::span<const Rgba> colors) {
  const ByteView bytes(reinterpret_cast<const uint8_t*>(colors.data()), colors.size_bytes());
  rows_[y] = {crc32_of(bytes), hash_of(bytes)};
}

HeightmapIdentity HeightmapDigest::identity() const {
  ByteWriter hashed;
  hashed.u32(size_.w);
  hashed.u32(size_.h);
  uint32_t crc = crc32_of(hashed.view());
  for (const Row& row : rows_) {
    crc = crc32_combine(crc, row.crc, static_cast<z_off_t>(sizeof(Rgba)) * size_.w);
    hashed.u64(row.hash.high);
    hashed.u64(row.hash.low);
  }
  return {size_, crc, hash_of(hashed.view()).hex()};
}

}  // namespace scanloom
