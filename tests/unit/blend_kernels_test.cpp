#include "scanloom/render/draw/blend_kernels.hpp"

#include <cmath>

#include "scanloom/model/pixels.hpp"
#include "scanloom/model/rgb_kernels.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

/// Porter and Duff's "over", with the source's share of the colour in 255ths.
Rgba plain_over(Rgba source, Rgba target, int opacity) {
  const double alpha = std::round(source.a * opacity / 255.0);
  const double total = alpha + std::round(target.a * (255 - alpha) / 255);
  const double share = total == 0 ? 0 : std::round(255 * alpha / total);
  const auto mix = [&](int over, int under) {
    return static_cast<uint8_t>(std::lround((over * share + under * (255 - share)) / 255));
  };
  return {mix(source.r, target.r), mix(source.g, target.g), mix(source.b, target.b),
          static_cast<uint8_t>(total)};
}

/// Holds a kernel to `plain` at every width around the vector sizes, and to the edges of its block.
template <typename Kernel, typename Plain>
void expect_kernel(const Image& source, Kernel kernel, Plain plain) {
  for (int width = 0; width < source.width(); ++width) {
    Image target = noise_image(source.size(), PixelKind::rgba, width);
    Image expected = target;
    for (int y = 0; y < source.height(); ++y) {
      for (int x = 0; x < width; ++x)
        expected.rgba_row(y)[x + 1] = plain(source.rgba_row(y)[x], target.rgba_row(y)[x + 1]);
    }
    const auto stride = static_cast<size_t>(source.width());
    kernel(BlockPair{
        source.rgba_row(0).data(), stride, &target.rgba_row(0)[1], stride, {width, source.height()}});
    EXPECT_TRUE(target == expected) << "width " << width;
  }
}

}  // namespace

TEST(BlendKernels, MatchThePlainRules) {
  Image source = noise_image({36, 20}, PixelKind::rgba, 100);
  expect_kernel(source, copy_block, [](Rgba over, Rgba /*under*/) { return over; });
  for (const uint8_t opacity : Bytes{0, 1, 127, 255}) {
    expect_kernel(
        source, [&](const BlockPair& blocks) { blend_block(blocks, opacity); },
        [&](Rgba over, Rgba under) { return plain_over(over, under, opacity); });
  }
  for (int y = 0; y < source.height(); ++y) {
    for (Rgba& color : source.rgba_row(y)) color.a = color.a < 128 ? 0 : 255;
  }
  expect_kernel(source, mask_block, [](Rgba over, Rgba under) { return over.a == 0 ? under : over; });
}

TEST(BlendKernels, AddingThenDroppingAlphaGivesTheRgbBack) {
  for (int width = 1; width < 80; ++width) {
    const Image rgb = noise_image({width, 1}, PixelKind::rgb, width);
    const Image rgba = to_rgba(rgb);
    for (int x = 0; x < width; ++x) {
      const ByteView bytes = rgb.bytes().subspan(3 * x);
      ASSERT_EQ(rgba.rgba_row(0)[x], (Rgba{bytes[0], bytes[1], bytes[2]}));
    }
    Image back(rgb.layout());
    drop_alpha(rgba.rgba_row(0), back.bytes().data());
    EXPECT_TRUE(back == rgb) << "width " << width;
  }
}

}  // namespace scanloom
