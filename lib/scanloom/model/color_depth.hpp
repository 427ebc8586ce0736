#pragma once

// The VGA takes 6 bits a channel. Colours stay at 8 bits in memory, and 6-bit ones are held widened.

#include "scanloom/model/color.hpp"

namespace scanloom {

/// Inverts every widening formula in use, which rounding would not.
constexpr uint8_t narrow_to_6_bits(uint8_t value) {
  return value >> 2;
}

constexpr uint8_t widen_from_6_bits(uint8_t value) {
  return static_cast<uint8_t>(value << 2 | value >> 4);
}

/// The colour that a palette of 6 or 8 `bits` holds for `color`. Alpha is left alone.
constexpr Rgba at_depth(Rgba color, int bits) {
  const auto six = [](uint8_t value) { return widen_from_6_bits(narrow_to_6_bits(value)); };
  return bits == 8 ? color : Rgba{six(color.r), six(color.g), six(color.b), color.a};
}

/// Neither opaque nor fully transparent.
constexpr bool is_translucent(Rgba color) {
  return color.a != 0 && color.a != 255;
}

}  // namespace scanloom
