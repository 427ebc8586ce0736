#include "scanloom/model/color.hpp"

#include <fmt/format.h>

#include <charconv>

namespace scanloom {

std::optional<Rgba> parse_color(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  if (text.size() != 6 && text.size() != 8) return std::nullopt;
  uint32_t value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value, 16).ptr != text.data() + text.size()) {
    return std::nullopt;
  }
  if (text.size() == 6) value = value << 8 | 0xFF;
  const auto byte = [&](int shift) { return static_cast<uint8_t>(value >> shift); };
  return Rgba{byte(24), byte(16), byte(8), byte(0)};
}

std::string color_text(Rgba color) {
  return color.a == 255 ? fmt::format("#{:06x}", color.packed() >> 8)
                        : fmt::format("#{:08x}", color.packed());
}

}  // namespace scanloom
