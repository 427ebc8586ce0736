#pragma once

// Colour space cut into cubes, each of the colours that differ only in the low bits of red, green and blue.
// Colours come as a color_word, since loops over words are vectorised and loops over Rgba are not.

#include <bit>
#include <cstring>

#include "scanloom/model/color_depth.hpp"

namespace scanloom {

static_assert(std::endian::native == std::endian::little);

inline uint32_t word_at(const Rgba* color) {
  uint32_t word = 0;
  std::memcpy(&word, color, sizeof word);
  return word;
}

constexpr bool is_opaque_word(uint32_t word) {
  return word >= color_word({0, 0, 0, 255});
}

constexpr uint32_t cube_count(int low_bits) {
  return uint32_t{1} << 3 * (8 - low_bits);
}

constexpr uint32_t cube_number(uint32_t word, int low_bits) {
  const int bits = 8 - low_bits;
  const uint32_t mask = (1U << bits) - 1;
  return (word >> low_bits & mask) | (word >> 2 * low_bits & mask << bits) |
         (word >> 3 * low_bits & mask << 2 * bits);
}

/// Its opaque colour with the lowest values.
constexpr Rgba cube_corner(uint32_t cube, int low_bits) {
  const auto channel = [&](int place) {
    return static_cast<uint8_t>(cube >> place * (8 - low_bits) << low_bits);
  };
  return {channel(0), channel(1), channel(2)};
}

}  // namespace scanloom
