#include "scanloom/render/draw/blend_kernels.hpp"

#include <bit>
#include <cstring>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

static_assert(std::endian::native == std::endian::little, "alpha is taken from a pixel word's top byte");

/// A pixel as one word, which the compiler spreads over vector lanes.
#ifdef __GNUC__
using PixelWord [[gnu::may_alias, gnu::aligned(1)]] = uint32_t;
#else
// MSVC assumes neither alignment nor that types keep apart.
using PixelWord = uint32_t;
#endif

/// Divides both 16-bit halves by 255, to the nearest.
inline uint32_t halves_over_255(uint32_t halves) {
  halves += 0x00800080;
  return (halves + (halves >> 8 & 0x00FF00FF)) >> 8 & 0x00FF00FF;
}

inline uint32_t word_over(uint32_t source, uint32_t target, uint32_t opacity) {
  const auto alpha = static_cast<int32_t>(halves_over_255((source >> 24) * opacity));
  const auto total = alpha + static_cast<int32_t>(halves_over_255((target >> 24) * (255 - alpha)));
  // The source's share of the colour, rounded. Floats divide these small integers exactly, and in vectors.
  // A total of 0 divides by 1, with no comparison, which would keep the loop off NEON.
  const uint32_t share = static_cast<int32_t>(static_cast<float>(510 * alpha + total) /
                                              static_cast<float>(2 * total + ((total - 1) >> 31 & 1)));
  const auto mix = [&](uint32_t over, uint32_t under) {
    return halves_over_255(over * share + under * (255 - share));
  };
  return mix(source & 0x00FF00FF, target & 0x00FF00FF) | mix(source >> 8 & 0xFF, target >> 8 & 0xFF) << 8 |
         static_cast<uint32_t>(total) << 24;
}

/// Sets each target pixel to `combine(source, target)`.
template <typename Combine>
SCANLOOM_INLINE void combine_words(const BlockPair blocks, Combine combine) {
  constexpr int lanes = 8;
  for (int y = 0; y < blocks.size.h; ++y) {
    const auto* source = reinterpret_cast<const PixelWord*>(blocks.source + y * blocks.source_stride);
    auto* target = reinterpret_cast<PixelWord*>(blocks.target + y * blocks.target_stride);
    int left = blocks.size.w;
    for (; left >= lanes; left -= lanes, source += lanes, target += lanes) {
      uint32_t words[lanes];
      for (int i = 0; i < lanes; ++i) words[i] = combine(source[i], target[i]);
      for (int i = 0; i < lanes; ++i) target[i] = words[i];
    }
    for (int i = 0; i < left; ++i) target[i] = combine(source[i], target[i]);
  }
}

SCANLOOM_VECTOR_KERNEL void copy_words(const BlockPair& blocks) {
  combine_words(blocks, [](uint32_t source, uint32_t /*target*/) { return source; });
}

SCANLOOM_VECTOR_KERNEL void mask_words(const BlockPair& blocks) {
  combine_words(blocks, [](uint32_t source, uint32_t target) {
    const auto mask = static_cast<uint32_t>(static_cast<int32_t>(source) >> 31);
    return (source & mask) | (target & ~mask);
  });
}

SCANLOOM_VECTOR_KERNEL void blend_words(const BlockPair& blocks, uint32_t opacity) {
  combine_words(blocks, [=](uint32_t source, uint32_t target) { return word_over(source, target, opacity); });
}

}  // namespace

void copy_block(const BlockPair& blocks) {
  copy_words(blocks);
}

void mask_block(const BlockPair& blocks) {
  mask_words(blocks);
}

void blend_block(const BlockPair& blocks, uint8_t opacity) {
  blend_words(blocks, opacity);
}

Rgba blend_over(Rgba source, Rgba target) {
  return std::bit_cast<Rgba>(
      word_over(std::bit_cast<uint32_t>(source), std::bit_cast<uint32_t>(target), 255));
}

}  // namespace scanloom
