#include "scanloom/model/wide_color.hpp"

#include <algorithm>

#include "scanloom/model/pixels.hpp"

namespace scanloom {

void pixels_to_wide(const ImageLayout& layout, ByteView pixels, std::span<WideColor> out) {
  if (layout.depth == 8) {
    std::vector<Rgba> narrow(out.size());
    pixels_to_rgba(layout, pixels, narrow);
    std::ranges::transform(narrow, out.begin(), widen);
    return;
  }
  const int channels = layout.channels();
  const int next_color = channels >= 3 ? 1 : 0;
  const uint8_t* pixel = pixels.data();
  const auto sample = [&](int index) {
    return static_cast<uint16_t>(pixel[2 * index] << 8 | pixel[2 * index + 1]);
  };
  for (WideColor& color : out) {
    color = {sample(0), sample(next_color), sample(2 * next_color),
             channels % 2 == 0 ? sample(channels - 1) : uint16_t{0xFFFF}};
    pixel += 2 * channels;
  }
}

void wide_to_pixels(const ImageLayout& layout, std::span<const WideColor> colors, std::span<uint8_t> out) {
  auto next = out.begin();
  const auto store = [&](uint16_t sample) {
    *next++ = static_cast<uint8_t>(sample >> 8);
    if (layout.depth == 16) *next++ = static_cast<uint8_t>(sample);
  };
  for (const WideColor color : colors) {
    store(color.r);
    if (layout.channels() >= 3) {
      store(color.g);
      store(color.b);
    }
    if (layout.channels() % 2 == 0) store(color.a);
  }
}

}  // namespace scanloom
