#include "scanloom/ops/heightmap/block_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Works on whole pixels as 32-bit lanes, which needs no shuffles.
SCANLOOM_VECTOR_KERNEL void colors_to_blocks_kernel(uint8_t* __restrict pixels, uint8_t* __restrict heights,
                                                    size_t count) {
  for (size_t i = 0; i < count; ++i) {
    uint32_t pixel = 0;
    std::memcpy(&pixel, pixels + 4 * i, 4);
    // Clears it when its alpha is 0. A comparison would keep the loop off NEON.
    pixel &= 0U - (((pixel >> 24) + 255) >> 8);
    std::memcpy(pixels + 4 * i, &pixel, 4);
    const uint32_t r = pixel & 255;
    const uint32_t g = pixel >> 8 & 255;
    const uint32_t b = pixel >> 16 & 255;
    heights[i] = static_cast<uint8_t>((std::max(std::max(r, g), b) + std::min(std::min(r, g), b)) / 2);
  }
}

SCANLOOM_VECTOR_KERNEL uint8_t raise_peaks_kernel(const uint8_t* __restrict heights,
                                                  uint8_t* __restrict peaks, size_t count) {
  uint8_t greatest = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint8_t height = heights[i];
    const uint8_t peak = peaks[i];
    peaks[i] = peak > height ? peak : height;
    greatest = greatest > height ? greatest : height;
  }
  return greatest;
}

SCANLOOM_VECTOR_KERNEL void add_samples_kernel(const uint8_t* __restrict samples, uint16_t* __restrict sums,
                                               size_t count) {
  for (size_t i = 0; i < count; ++i) sums[i] += samples[i];
}

}  // namespace

void colors_to_blocks(std::span<Rgba> colors, std::span<uint8_t> heights) {
  colors_to_blocks_kernel(reinterpret_cast<uint8_t*>(colors.data()), heights.data(), colors.size());
}

void colors_to_fine_heights(std::span<const WideColor> colors, std::span<uint16_t> heights) {
  std::ranges::transform(colors, heights.begin(), [](WideColor color) {
    const auto [least, most] = std::minmax({color.r, color.g, color.b});
    return static_cast<uint16_t>(color.a == 0 ? 0 : (least + most) / 2);
  });
}

uint8_t raise_peaks(ByteView heights, std::span<uint8_t> peaks) {
  return raise_peaks_kernel(heights.data(), peaks.data(), heights.size());
}

void add_samples(ByteView samples, std::span<uint16_t> sums) {
  add_samples_kernel(samples.data(), sums.data(), samples.size());
}

}  // namespace scanloom
