#include <gmock/gmock.h>

#include "scanloom/model/common_palette.hpp"
#include "scanloom/ops/compare/judge.hpp"
#include "scanloom/ops/palette/color_key.hpp"
#include "scanloom/ops/palette/remap.hpp"
#include "scanloom/ops/palette/swatch.hpp"
#include "scanloom/ops/sheet/anchored_tileset.hpp"
#include "scanloom/ops/sheet/build_template.hpp"
#include "scanloom/ops/sheet/choose_frames.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "scanloom/ops/sheet/read_template.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

using testing::ElementsAre;

constexpr Rgba test_black{0, 0, 0};

/// Index 0 is transparent and unused in the first, whose palette is also padded.
std::vector<Frame> frames_of_like_palettes() {
  return {{indexed_image({2, 1}, {1, 2}, {test_red.with_alpha(0), test_green, test_blue, test_black})},
          {indexed_image({2, 1}, {2, 2}, {test_red, test_green, test_blue})}};
}

}  // namespace

TEST(CommonPalette, OverlooksPaddingAndTheAlphaOfUnusedEntries) {
  const std::vector<Frame> frames = frames_of_like_palettes();
  EXPECT_EQ(common_palette(frames), frames[0].image.palette());
}

TEST(CommonPalette, IsNoneForAnotherColourATruecolourFrameOrAClashOfAlpha) {
  std::vector<Frame> frames = frames_of_like_palettes();
  frames[1].image.palette().colors[0] = test_blue;
  EXPECT_FALSE(common_palette(frames));
  frames[1].image = rgba_image({1, 1}, {test_blue});
  EXPECT_FALSE(common_palette(frames));
  frames = frames_of_like_palettes();
  frames[1].image.palette().colors[2].a = 0;
  std::optional<AlphaClash> clash;
  EXPECT_FALSE(common_palette(frames, &clash));
  EXPECT_EQ(clash.value_or(AlphaClash{}).index, 2);
}

TEST(CommonPalette, KeepsTemplatesAndTilesetsIndexedAlike) {
  EXPECT_TRUE(whole(*build_template(frames_of_like_palettes(), 2)).indexed());
  EXPECT_TRUE(anchored_tileset(frames_of_like_palettes()).sheet.indexed());
}

TEST(Template, GivesBackItsTilesAndAnchors) {
  const std::vector<Frame> tiles{{noise_image({5, 3}, PixelKind::rgb, 1), 0, Point{4, 1}},
                                 {noise_image({2, 7}, PixelKind::rgb, 2), 0, Point{-2, 9}}};
  const Image drawn = whole(*build_template(tiles, 2));
  const std::vector<Frame> back = cut_tiles(drawn, read_template(drawn).sheet).frames;
  ASSERT_EQ(back.size(), tiles.size());
  for (size_t i = 0; i < tiles.size(); ++i) {
    EXPECT_EQ(back[i].image, to_rgba(tiles[i].image));
    EXPECT_EQ(back[i].anchor, tiles[i].anchor);
  }
}

TEST(ColorKey, AddsToWhatIsTransparentWhereTheFlagReplacesIt) {
  const Image image = indexed_image({1, 1}, {0}, {test_red.with_alpha(0), test_green});
  Diagnostics warnings;
  EXPECT_THAT(with_color_key(image, 1).palette().colors,
              ElementsAre(test_red.with_alpha(0), test_green.with_alpha(0)));
  EXPECT_THAT(with_transparent_key(image, 1, warnings).palette().colors,
              ElementsAre(test_red, test_green.with_alpha(0)));
  EXPECT_EQ(with_color_key(rgba_image({2, 1}, {test_red, test_blue}), test_blue),
            rgba_image({2, 1}, {test_red, test_blue.with_alpha(0)}));
}

TEST(Swatch, ReadsBackAsItsPalette) {
  const Palette palette{{test_red, test_green, test_blue}};
  const Image swatch = to_rgba(palette_swatch(palette));
  EXPECT_EQ(colors_in_reading_order(swatch), palette);
  EXPECT_EQ(entries_of_strip(swatch), palette);
  EXPECT_FALSE(entries_of_strip(to_rgba(palette_swatch(palette, 2))));
}

TEST(Remap, GivesEachPixelTheNearestEntry) {
  Diagnostics warnings;
  Workers alone;
  const TargetPalette target({{test_red, test_green, test_blue}}, {});
  const auto frames =
      remap_frames({{rgba_image({2, 1}, {{9, 9, 200}, {180, 30, 0}})}}, target, warnings, alone);
  EXPECT_TRUE(std::ranges::equal(frames.at(0).image.bytes(), Bytes{2, 0}));
}

TEST(Cut, AGridMovesTheAnchorWithEachCell) {
  const std::vector<Frame> sheet{{noise_image({4, 4}, PixelKind::rgb, 1), 0, Point{3, 3}}};
  const std::vector<Frame> cells = cut_grid(sheet, {2, 2});
  EXPECT_EQ(cells.at(3).image, crop(sheet[0].image, {2, 2, 2, 2}));
  EXPECT_EQ(cells.at(3).anchor, (Point{1, 1}));
  EXPECT_TRUE(fails_with("no whole number", [&] { cut_grid(sheet, {3, 2}); }));
}

TEST(ChooseFrames, CountsAnimationsAcrossFiles) {
  const Image dot = rgba_image({1, 1}, {test_red});
  FramePool pool;
  add_to_pool(std::make_shared<const Sprite>(Sprite{{{dot, 10}}}), "first", pool);
  add_to_pool(std::make_shared<const Sprite>(Sprite{{{dot, 20}, {dot, 30}}, {{"back", {1, 0}}}}), "second",
              pool);
  EXPECT_THAT(timed_clip(chosen_frames(pool, {{}, "back"}), {}).durations(), ElementsAre(30, 20));
  EXPECT_TRUE(fails_with("did you mean \"back\"", [&] { chosen_frames(pool, {{}, "bock"}); }));
}

TEST(Judge, NamesTheEntryOfAPalette) {
  Workers alone;
  const OpenPair files{palette_to_compare({{test_red, test_green}}),
                       palette_to_compare({{test_red, test_blue}})};
  EXPECT_THAT(judge(files, Compared::palette_entries, {}, 0, alone).findings,
              ElementsAre("entry 1 was #00ff00 and is #0000ff"));
}

}  // namespace scanloom
