#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scanloom {

/// A colour with straight (not premultiplied) alpha, laid out as the bytes of an RGBA pixel.
struct Rgba {
  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;
  uint8_t a = 255;

  bool operator==(const Rgba&) const = default;
  /// 0xRRGGBBAA, to sort or hash by.
  [[nodiscard]] constexpr uint32_t packed() const { return uint32_t{r} << 24 | g << 16 | b << 8 | a; }
  [[nodiscard]] constexpr Rgba with_alpha(uint8_t alpha) const { return {r, g, b, alpha}; }
};

constexpr Rgba clear_color{0, 0, 0, 0};

/// Reads `#rrggbb` or `#rrggbbaa` in any letter case, with or without the `#`.
std::optional<Rgba> parse_color(std::string_view text);
/// `#rrggbb`, or `#rrggbbaa` when it is not opaque.
std::string color_text(Rgba color);

}  // namespace scanloom
