#include "scanloom/base/hash.hpp"

#include <crc.h>
#include <fmt/format.h>
#include <xxhash.h>

#include "scanloom/base/platform.hpp"

namespace scanloom {

std::string Hash::hex() const {
  return fmt::format("{:016x}{:016x}", high, low);
}

Hash hash_of(ByteView bytes) {
#ifdef SCANLOOM_PICKS_AVX2
  if (__builtin_cpu_supports("avx2")) return hash_with_avx2(bytes.data(), bytes.size());
#endif
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

uint32_t crc32_of(ByteView bytes, uint32_t previous) {
  return crc32_gzip_refl(previous, bytes.data(), bytes.size());
}

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(static_cast<XXH3_state_t*>(state_.get()));
}

void Hasher::add(ByteView bytes) {
  XXH3_128bits_update(static_cast<XXH3_state_t*>(state_.get()), bytes.data(), bytes.size());
}

Hash Hasher::result() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(static_cast<const XXH3_state_t*>(state_.get()));
  return {hash.high64, hash.low64};
}

}  // namespace scanloom
