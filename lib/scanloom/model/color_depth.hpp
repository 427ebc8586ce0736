#pragma once

// The VGA takes 6 bits a channel. Colours stay at 8 bits in memory, and 6-bit ones are held widened.

#include <bit>

#include "scanloom/model/color.hpp"

namespace scanloom {

/// Inverts every widening formula in use, which rounding would not.
constexpr uint8_t narrow_to_6_bits(uint8_t value) {
  return value >> 2;
}

constexpr uint8_t widen_from_6_bits(uint8_t value) {
  return static_cast<uint8_t>(value << 2 | value >> 4);
}

/// The four bytes as they lie in memory, so that loops over pixels work on whole words.
constexpr uint32_t color_word(Rgba color) {
  return std::bit_cast<uint32_t>(color);
}

/// The colour that a palette of 6 or 8 `bits` holds for `color`. Alpha is left alone.
constexpr Rgba at_depth(Rgba color, int bits) {
  constexpr uint32_t low_bits = color_word({3, 3, 3, 0});
  const uint32_t word = color_word(color);
  return bits == 8 ? color : std::bit_cast<Rgba>((word & ~low_bits) | (word >> 6 & low_bits));
}

/// Neither opaque nor fully transparent.
constexpr bool is_translucent(Rgba color) {
  constexpr uint32_t alpha = color_word({0, 0, 0, 255});
  return (color_word(color) & alpha) != 0 && (color_word(color) & alpha) != alpha;
}

}  // namespace scanloom
