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

TEST(NearestEntry, MatchesARowAsItMatchesEachPixel) {
  for (const int top : {6, 40, 256}) {
    Palette palette{colors_under(top, 256, top)};
    palette.colors[7].a = 0;
    palette.colors[9].a = 90;
    std::vector<Rgba> row = colors_under(std::min(2 * top, 256), 1500, 2);
    for (size_t x = 0; x < row.size(); x += 13) row[x].a = static_cast<uint8_t>(x % 3 * 127);
    const NearestEntry by_pixel(palette, SlotSet().set());
    const NearestEntry by_row(palette, SlotSet().set());
    // The second time it has met every cube.
    for (int time = 0; time < 2; ++time) {
      Bytes indices(row.size());
      by_row.find_all(row, indices);
      for (size_t x = 0; x < row.size(); ++x) ASSERT_EQ(indices[x], by_pixel.find(row[x])) << x;
    }
  }
}

/// With these tops the cells end up dropping 0, 1, 2 and 3 bits.
TEST(ColorHistogram, DropsNoMoreBitsForLookingAhead) {
  for (const int top : {32, 64, 128, 132}) {
    std::vector<Rgba> colors = colors_under(top, 512 * 400, top);
    std::fill_n(colors.end() - 9000, 9000, Rgba{3, 2, 1});
    ColorHistogram whole;
    whole.add(rgba_image({512, 400}, colors));
    ColorHistogram one_by_one;
    for (const Rgba color : colors) one_by_one.add(color);
    EXPECT_EQ(whole.colors().size() > 32000, top != 132);
    EXPECT_TRUE(whole.colors() == one_by_one.colors()) << top;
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
