// xxHash picks its vector code when it is compiled, and its library is built for any x86 processor. This one
// file is compiled for AVX2, so it must use no inline function or template that another file might share.

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "scanloom/base/hash.hpp"

namespace scanloom {

Hash hash_with_avx2(const uint8_t* bytes, size_t size) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, size);
  return {hash.high64, hash.low64};
}

}  // namespace scanloom
