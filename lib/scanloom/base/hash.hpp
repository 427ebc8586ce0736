#pragma once

#include <memory>
#include <string>

#include "scanloom/base/bytes.hpp"

namespace scanloom {

/// XXH3's 128 bits: an identity for content.
struct Hash {
  uint64_t high = 0;
  uint64_t low = 0;

  bool operator==(const Hash&) const = default;
  /// 32 lower-case hex digits.
  [[nodiscard]] std::string hex() const;
};

Hash hash_of(ByteView bytes);
/// What hash_of calls on a processor that has AVX2.
Hash hash_with_avx2(const uint8_t* bytes, size_t size);

/// The CRC-32 of PNG, zip and zlib, continued from `previous`.
uint32_t crc32_of(ByteView bytes, uint32_t previous = 0);

/// Gives hash_of's result for bytes that arrive in pieces.
class Hasher {
 public:
  Hasher();
  void add(ByteView bytes);
  [[nodiscard]] Hash result() const;

 private:
  std::shared_ptr<void> state_;
};

}  // namespace scanloom
