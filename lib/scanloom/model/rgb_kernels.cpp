#include "scanloom/model/rgb_kernels.hpp"

#include <array>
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

SCANLOOM_INLINE void drop_alpha_of_row(const Rgba* pixels, uint8_t* rgb, size_t count) {
  size_t i = 0;
#ifdef SCANLOOM_GNU_EXTENSIONS
  // Sixteen pixels fill three vectors exactly.
  for (std::array<PixelQuad, 4> in{}; i + 16 <= count; i += 16) {
    for (size_t quad = 0; quad < 4; ++quad) std::memcpy(&in[quad], pixels + i + 4 * quad, sizeof(PixelQuad));
    const PixelQuad first =
        __builtin_shufflevector(in[0], in[1], 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20);
    const PixelQuad second =
        __builtin_shufflevector(in[1], in[2], 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20, 21, 22, 24, 25);
    const PixelQuad third =
        __builtin_shufflevector(in[2], in[3], 10, 12, 13, 14, 16, 17, 18, 20, 21, 22, 24, 25, 26, 28, 29, 30);
    std::memcpy(rgb + 3 * i, &first, sizeof first);
    std::memcpy(rgb + 3 * i + 16, &second, sizeof second);
    std::memcpy(rgb + 3 * i + 32, &third, sizeof third);
  }
#endif
  for (; i < count; ++i) std::memcpy(rgb + 3 * i, pixels + i, 3);
}

SCANLOOM_VECTOR_KERNEL void drop_alpha_kernel(const Rgba* pixels, size_t stride, uint8_t* rgb,
                                              size_t rgb_stride, Size size) {
  for (int y = 0; y < size.h; ++y) drop_alpha_of_row(pixels + y * stride, rgb + y * rgb_stride, size.w);
}

}  // namespace

void add_opaque_alpha(const uint8_t* rgb, std::span<Rgba> pixels) {
  add_alpha_kernel(rgb, pixels.data(), pixels.size());
}

void drop_alpha(std::span<const Rgba> pixels, uint8_t* rgb) {
  drop_alpha_kernel(pixels.data(), 0, rgb, 0, {static_cast<int>(pixels.size()), 1});
}

void drop_alpha_of_block(const Rgba* pixels, size_t stride, uint8_t* rgb, size_t rgb_stride, Size size) {
  drop_alpha_kernel(pixels, stride, rgb, rgb_stride, size);
}

}  // namespace scanloom
