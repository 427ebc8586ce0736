#pragma once

#include "scanloom/base/byte_io.hpp"

namespace scanloom {

/// Some formats can describe a vast blank picture in a few bytes. That is legal, and only slows a fuzzer.
constexpr int64_t fuzzed_pixels = 1 << 18;

/// The 16-bit little-endian field at `offset`, or 0 past the end.
inline int64_t fuzzed_word(ByteView bytes, size_t offset) {
  return offset + 2 <= bytes.size() ? ByteReader(bytes.subspan(offset)).u16() : 0;
}

}  // namespace scanloom
