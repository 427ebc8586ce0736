#include "scanloom/ops/compare/channel_distance.hpp"

#include "unit/support.hpp"

namespace scanloom {
namespace {

int plain_channel_distance(Rgba a, Rgba b) {
  const int alpha = std::abs(a.a - b.a);
  if (a.a == 0 || b.a == 0) return alpha;
  return std::max({alpha, std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

}  // namespace

TEST(ChannelDistance, BothDepthsMatchThePlainVersionAtEveryLength) {
  for (int length = 1; length <= 130; ++length) {
    Image rows = noise_image({length, 2}, PixelKind::rgba, length);
    for (int x = 0; x < length; x += 3) rows.rgba_row(x % 2)[x].a = 0;
    Bytes plain;
    std::vector<WideColor> wide_a;
    std::vector<WideColor> wide_b;
    for (int x = 0; x < length; ++x) {
      plain.push_back(plain_channel_distance(rows.color_at({x, 0}), rows.color_at({x, 1})));
      wide_a.push_back(widen(rows.color_at({x, 0})));
      wide_b.push_back(widen(rows.color_at({x, 1})));
    }
    Bytes found(length);
    channel_distances(rows.rgba_row(0), rows.rgba_row(1), found);
    EXPECT_EQ(found, plain);
    channel_distances(wide_a, wide_b, found);
    EXPECT_EQ(found, plain);
  }
}

}  // namespace scanloom
