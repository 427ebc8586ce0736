#include "scanloom/model/rgb_kernels.hpp"

#include <cstring>

#include "scanloom/base/platform.hpp"

namespace scanloom {
namespace {

#ifdef SCANLOOM_GNU_EXTENSIONS
/// Four pixels go at once. As RGB they fill 12 of its 16 bytes, so the vector reaches into a sixth pixel.
using PixelQuad = uint8_t __attribute__((vector_size(16)));
constexpr size_t quad_reach = 6;
#endif

SCANLOOM_VECTOR_KERNEL void add_alpha_kernel(const uint8_t* rgb, Rgba* pixels, size_t count) {
  size_t i = 0;
#ifdef SCANLOOM_GNU_EXTENSIONS
  constexpr PixelQuad opaque{0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
  for (PixelQuad quad{}; i + quad_reach <= count; i += 4) {
    std::memcpy(&quad, rgb + 3 * i, sizeof quad);
    quad = __builtin_shufflevector(quad, quad, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11) | opaque;
    std::memcpy(static_cast<void*>(pixels + i), &quad, sizeof quad);
  }
#endif
  for (; i < count; ++i) pixels[i] = {rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]};
}

SCANLOOM_VECTOR_KERNEL void drop_alpha_kernel(const Rgba* pixels, uint8_t* rgb, size_t count) {
  size_t i = 0;
#ifdef SCANLOOM_GNU_EXTENSIONS
  for (PixelQuad quad{}; i + quad_reach <= count; i += 4) {
    std::memcpy(&quad, pixels + i, sizeof quad);
    quad = __builtin_shufflevector(quad, quad, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    std::memcpy(rgb + 3 * i, &quad, sizeof quad);
  }
#endif
  for (; i < count; ++i) std::memcpy(rgb + 3 * i, pixels + i, 3);
}

}  // namespace

void add_opaque_alpha(const uint8_t* rgb, std::span<Rgba> pixels) {
  add_alpha_kernel(rgb, pixels.data(), pixels.size());
}

void drop_alpha(std::span<const Rgba> pixels, uint8_t* rgb) {
  drop_alpha_kernel(pixels.data(), rgb, pixels.size());
}

}  // namespace scanloom
