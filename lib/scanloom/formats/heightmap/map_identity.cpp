#include "scanloom/formats/heightmap/map_identity.hpp"

#include "scanloom/base/byte_io.hpp"
#include "scanloom/formats/deflate.hpp"

namespace scanloom {
namespace {

// A CRC is a polynomial over GF(2), with the constant term in its top bit. The CRC of A followed by n bytes B
// is crc(A) x^(8n) + crc(B), modulo the generator, which is how rows summed apart are joined.
constexpr uint32_t crc_generator = 0xEDB88320;
constexpr uint32_t crc_one = 0x80000000;

uint32_t multiply_crcs(uint32_t a, uint32_t b) {
  uint32_t product = 0;
  for (uint32_t term = crc_one; term != 0; term >>= 1) {
    if ((a & term) != 0) product ^= b;
    b = (b >> 1) ^ ((b & 1) * crc_generator);
  }
  return product;
}

/// x^(8 `length`): each zero byte multiplies the register by x^8, and crc32() inverts it going in and out.
uint32_t crc_shift_past(size_t length) {
  return ~crc32(Bytes(length), ~crc_one);
}

}  // namespace

void MapDigest::add_row(int y, std::span<const Rgba> colors) {
  const ByteView bytes(reinterpret_cast<const uint8_t*>(colors.data()), colors.size_bytes());
  rows_[y] = {crc32(bytes), hash_of(bytes)};
}

MapIdentity MapDigest::identity() const {
  ByteWriter hashed;
  hashed.u32(size_.w);
  hashed.u32(size_.h);
  uint32_t crc = crc32(hashed.view());
  const uint32_t shift = crc_shift_past(sizeof(Rgba) * size_.w);
  for (const Row& row : rows_) {
    crc = multiply_crcs(crc, shift) ^ row.crc;
    hashed.u64(row.hash.high);
    hashed.u64(row.hash.low);
  }
  return {size_, crc, hash_of(hashed.view()).hex()};
}

}  // namespace scanloom
