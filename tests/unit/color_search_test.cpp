#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/palette/color_histogram.hpp"
#include "scanloom/ops/palette/nearest_entry.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

ColorMatch plain_nearest_color(const std::vector<Rgba>& entries, Rgba color) {
  ColorMatch best{0, INT32_MAX};
  for (size_t index = 0; index < entries.size(); ++index) {
    const int distance = color_distance(entries[index], color);
    if (distance < best.distance) best = {static_cast<uint8_t>(index), distance};
  }
  return best;
}

/// Seeded colours with each channel under `top`.
std::vector<Rgba> colors_under(int top, int count, uint64_t seed) {
  Random random(seed);
  const auto channel = [&] { return static_cast<uint8_t>(random.next() % top); };
  std::vector<Rgba> colors(count);
  for (Rgba& color : colors) color = {channel(), channel(), channel()};
  return colors;
}

}  // namespace

TEST(ColorSearch, MatchesAPlainSearch) {
  const Image pixels = noise_image({300, 2}, PixelKind::rgba, 1);
  for (const int size : {1, 7, 8, 9, 256}) {
    const std::vector<Rgba> entries(pixels.rgba_row(0).begin(), pixels.rgba_row(0).begin() + size);
    ColorSearch search;
    for (int index = 0; index < size; ++index) search.add(entries[index], index);
    for (const Rgba color : pixels.rgba_row(1))
      ASSERT_EQ(search.nearest(color), plain_nearest_color(entries, color));
  }
}

TEST(NearestEntry, MatchesAPlainSearchOnSparseAndCrowdedPalettes) {
  for (const int top : {6, 40, 256}) {
    const Palette palette{colors_under(top, 256, top)};
    const NearestEntry entries(palette, SlotSet().set());
    for (const Rgba color : colors_under(std::min(2 * top, 256), 1500, 2))
      ASSERT_EQ(entries.find(color), plain_nearest_color(palette.colors, color).index) << color_text(color);
  }
}

TEST(ColorHistogram, CountsAPictureAsItCountsItsPixels) {
  Image picture = to_rgba(noise_image({256, 256}, PixelKind::rgb, 3));
  // More pixels of one colour than a tally holds, and some that are not opaque.
  paste(filled_image({256, 50}, {255, 255, 255}), picture, {0, 200});
  paste(filled_image({9, 2}, {1, 2, 3, 4}), picture, {0, 252});
  ColorHistogram whole(Translucency::keep);
  whole.add(picture);
  ColorHistogram backwards(Translucency::keep);
  for (int y = picture.height() - 1; y >= 0; --y) {
    for (const Rgba color : picture.rgba_row(y)) backwards.add(color);
  }
  EXPECT_FALSE(whole.is_exact());
  EXPECT_TRUE(whole.colors() == backwards.colors());

  ColorCounter in_bands(Translucency::keep);
  Workers workers(3);
  in_bands.add(*rows_of(std::make_shared<const Image>(picture)), workers);
  EXPECT_TRUE(in_bands.total().colors() == backwards.colors());
}

TEST(ColorDepth, WideningMatchesTheFormulaForEveryValue) {
  for (int value = 0; value < 256; ++value) {
    const auto v = static_cast<uint8_t>(value);
    const uint8_t wide = widen_from_6_bits(narrow_to_6_bits(v));
    EXPECT_EQ(at_depth({v, 255, v, v}, 6), (Rgba{wide, 255, wide, v}));
  }
}

}  // namespace scanloom
