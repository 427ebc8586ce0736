#pragma once

#include "scanloom/model/image.hpp"

namespace scanloom {

/// A colour at 16 bits a sample, which holds any pixel exactly.
struct WideColor {
  uint16_t r = 0;
  uint16_t g = 0;
  uint16_t b = 0;
  uint16_t a = 0;

  bool operator==(const WideColor&) const = default;
};

/// One 8-bit level in 16-bit steps: 255 widens to 65535.
constexpr int wide_level = 257;

constexpr WideColor widen(Rgba color) {
  const auto sample = [](uint8_t value) { return static_cast<uint16_t>(value * wide_level); };
  return {sample(color.r), sample(color.g), sample(color.b), sample(color.a)};
}

/// Fills `out` from the first pixels of `pixels`, which may be of any kind and depth.
void pixels_to_wide(const ImageLayout& layout, ByteView pixels, std::span<WideColor> out);
/// The inverse, for any kind but indexed. Grey takes the red, and 8 bits the high byte.
void wide_to_pixels(const ImageLayout& layout, std::span<const WideColor> colors, std::span<uint8_t> out);

}  // namespace scanloom
