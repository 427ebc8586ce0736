// Every function of the installed headers, as a game calls it. projection_test.cpp has model/projection.hpp.

#include <filesystem>
#include <fstream>

#include "scanloom/assets.hpp"
#include "scanloom/base/platform.hpp"
#include "scanloom/base/version.hpp"
#include "scanloom/gtest.hpp"
#include "scanloom/render.hpp"
#include "unit/scratch_folder.hpp"
#include "unit/support.hpp"

namespace scanloom {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value);
#else
  static_cast<void>(*value == 0 ? unsetenv(name) : setenv(name, value, 1));
#endif
}

class Library : public InScratchFolder {
 protected:
  Library() {
    set_variable("SCANLOOM_UPDATE", "");
    set_variable("SCANLOOM_FAILURES", "");
  }

  static void put(const std::string& path, const std::string& content) {
    std::ofstream(path, std::ios::binary) << content;
  }

  const Image pair = rgba_image({2, 1}, {test_red, test_green});
  const Image other = rgba_image({2, 1}, {test_red, {0, 252, 0}});
};

TEST_F(Library, APngReadsBackWithItsIndicesAndPalette) {
  const Image image = indexed_image({2, 1}, {2, 0}, {test_red, test_red, test_blue});
  write_png("new folder/é.png", image);
  EXPECT_EQ(read_image("new folder/é.png"), image);
  EXPECT_EQ(read_sprite("new folder/é.png").frames.at(0).image, image);
  EXPECT_EQ(read_palette("new folder/é.png"), image.palette());
  EXPECT_TRUE(fails_with("none.png: cannot read it", [] { read_image("none.png"); }));
}

TEST_F(Library, AnUnsoundPictureIsNotWritten) {
  EXPECT_TRUE(fails_with("a.png: the picture is empty", [] { write_png("a.png", Image{}); }));
  EXPECT_TRUE(fails_with("pixel (1,0): index 7 is past", [] {
    write_png("a.png", indexed_image({2, 1}, {0, 7}, {test_red}));
  }));
  EXPECT_TRUE(fails_with("24 bits", [] { write_png("a.png", Image({{1, 1}, PixelKind::rgb, 24})); }));
  EXPECT_TRUE(fails_with("over the limit", [] {
    write_png("a.png", indexed_image({1, 1}, {0}, std::vector<Rgba>(257)));
  }));
  EXPECT_FALSE(std::filesystem::exists("a.png"));
}

TEST_F(Library, AnSprTakesTheNamedPalette) {
  put("hero.spr", "\1\1\1");
  put("game.pal", std::string(768, '\x3F'));
  EXPECT_TRUE(fails_with("needs a palette", [] { read_image("hero.spr"); }));
  EXPECT_EQ(read_image("hero.spr", {"game.pal"}).color_at({}), (Rgba{255, 255, 255}));
  EXPECT_EQ(read_sprite("hero.spr", {"game.pal", 8}).frames.at(0).image.color_at({}), (Rgba{63, 63, 63}));
  EXPECT_EQ(render("hero.spr", {.palette = "game.pal"}).color_at({}), (Rgba{255, 255, 255}));
}

TEST_F(Library, AFrameBufferIsCopiedByItsPitch) {
  const Bytes rows{1, 2, 99, 3, 4, 99};
  const ImageLayout layout{{2, 2}, PixelKind::grey};
  EXPECT_EQ(Image(layout, rows.data(), 3), Image(layout, {1, 2, 3, 4}));
  EXPECT_EQ(Image(layout, &rows[3], -3), Image(layout, {3, 4, 1, 2}));
  EXPECT_TRUE(fails_with("pitch of 1", [&] { Image(layout, rows.data(), 1); }));
  EXPECT_TRUE(fails_with("null", [&] { Image(layout, nullptr, 2); }));
}

TEST_F(Library, PackedPixelsAreWidened) {
  const auto color_of = [](PackedFormat format, Bytes word) {
    return unpack_pixels(format, {1, 1}, word.data(), 4).color_at({});
  };
  EXPECT_EQ(color_of(PackedFormat::xrgb8888, {3, 2, 1, 0}), (Rgba{1, 2, 3}));
  EXPECT_EQ(color_of(PackedFormat::argb8888, {3, 2, 1, 9}), (Rgba{1, 2, 3, 9}));
  EXPECT_EQ(color_of(PackedFormat::rgb565, {0xE0, 0x07}), test_green);
  EXPECT_EQ(color_of(PackedFormat::rgb555, {0x00, 0x7C}), test_red);
  EXPECT_EQ(color_of(PackedFormat::argb1555, {0x1F, 0x00}), test_blue.with_alpha(0));
}

TEST_F(Library, CropAndToRgba) {
  EXPECT_EQ(to_rgba(indexed_image({2, 1}, {1, 0}, {test_green, test_red})), pair);
  EXPECT_EQ(crop(pair, {1, 0, 2, 1}), rgba_image({2, 1}, {test_green, clear_color}));
  EXPECT_EQ(crop(pair, {5, 0, 1, 1}), rgba_image({1, 1}, {clear_color}));
}

TEST_F(Library, RenderTakesTheCommandsOptions) {
  write_png("assets/pair.png", pair);
  put("s.json",
      R"({"view": "flat", "size": [4, 1], "sprites": [{"image": "$out/pair.png", "velocity": [1, 0]}]})");
  const Image drawn = render(
      "s.json",
      {.time = 2000, .region = Rect{1, 0, 2, 1}, .scale = 2, .out = "assets", .background = test_blue});
  EXPECT_EQ(to_rgba(drawn), rgba_image({4, 2}, {test_blue, test_blue, test_red, test_red, test_blue,
                                                test_blue, test_red, test_red}));
  EXPECT_EQ(to_rgba(render("s.json", {.out = "assets", .fit = true})), pair);
  EXPECT_TRUE(fails_with("build/pair.png", [] { render("s.json"); }));
  EXPECT_TRUE(fails_with("scale must be", [] { render("s.json", {.scale = 0}); }));
  EXPECT_TRUE(fails_with("region must have", [] { render("s.json", {.region = Rect{}}); }));
  EXPECT_TRUE(fails_with("no frame 3", [] { render("assets/pair.png", {.frame = 3}); }));
}

TEST_F(Library, RenderDrawsAMapsChosenLayersAndPassesOnItsWarnings) {
  write_png("pair.png", pair);
  put("m.tmj", R"({"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1,
    "tilesets": [{"firstgid": 1, "tilewidth": 1, "tileheight": 1, "image": "pair.png"}],
    "layers": [{"type": "tilelayer", "name": "under", "width": 1, "height": 1, "data": [1]},
               {"type": "tilelayer", "name": "over", "width": 1, "height": 1, "data": [2]}]})");
  EXPECT_EQ(render("m.tmj").color_at({}), test_green);
  EXPECT_EQ(render("m.tmj", {.hidden_layers = {"over"}}).color_at({}), test_red);
  std::vector<std::string> warnings;
  EXPECT_EQ(render("m.tmj", {.shown_layers = {"under", "typo"}}, &warnings).color_at({}), test_red);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("typo")));
}

TEST_F(Library, CompareSaysWhatDiffSays) {
  const CompareResult result = compare_images(pair, other);
  EXPECT_FALSE(result);
  EXPECT_EQ(result.message, "changed: 1 pixel differs at (1,0), by up to 3 levels");
  EXPECT_EQ(result.pixels, 1);
  EXPECT_EQ(result.box, (Rect{1, 0, 1, 1}));
  EXPECT_EQ(result.first, (Point{1, 0}));
  EXPECT_TRUE(compare_images(pair, other, {.tolerance = 3}));
  EXPECT_TRUE(compare_images(pair, other, {.max_pixels = 1}));
  EXPECT_TRUE(compare_images(pair, other, {.ignored = {result.box}}));
  EXPECT_THAT(compare_images(pair, crop(pair, result.box), {.max_pixels = 9}).message,
              HasSubstr("the size was 2x1"));
  EXPECT_EQ(difference_image(pair, other).color_at({1, 0}), (Rgba{255, 0, 64}));
  EXPECT_TRUE(fails_with("actual: the picture is empty", [&] { compare_images(pair, Image{}); }));
}

TEST_F(Library, CompareSeesARenumberedPalette) {
  const Image first = indexed_image({1, 1}, {0}, {test_red, test_red});
  const Image second = indexed_image({1, 1}, {1}, {test_red, test_red});
  EXPECT_FALSE(compare_images(first, second));
  EXPECT_TRUE(compare_images(first, second, {.colors_only = true}));
}

TEST_F(Library, AGoldenFailsUntilItIsAcceptedAndLeavesPictures) {
  EXPECT_THAT(check_golden(pair, "golden/a.png").message, HasSubstr("there is no golden yet"));
  EXPECT_TRUE(check_golden(pair, "golden/a.png", {}, {.update = true}));
  const CompareResult failed = check_golden(other, "golden/a.png");
  EXPECT_FALSE(failed);
  EXPECT_THAT(failed.message, AllOf(HasSubstr("(1,0)"), HasSubstr("golden-failures/golden/a.diff.png")));
  EXPECT_EQ(read_image("golden-failures/golden/a.actual.png"), other);
  EXPECT_EQ(read_image("golden-failures/golden/a.diff.png"), difference_image(pair, other));
  // One that passes by the rules is left as it is, as `diff --update` leaves it.
  EXPECT_TRUE(check_golden(other, "golden/a.png", {.tolerance = 3}, {.update = true}));
  EXPECT_EQ(read_image("golden/a.png"), pair);
  EXPECT_TRUE(std::filesystem::is_empty("golden-failures/golden"));
}

TEST_F(Library, ADamagedGoldenIsAnErrorUnlessUpdatedAndALossyOneAlways) {
  put("a.png", "damaged");
  EXPECT_TRUE(fails_with("a.png", [&] { check_golden(pair, "a.png"); }));
  EXPECT_TRUE(check_golden(pair, "a.png", {}, {.update = true}));
  EXPECT_TRUE(check_golden(pair, "a.tga", {}, {.update = true}));
  EXPECT_TRUE(fails_with("cannot hold the picture exactly",
                         [&] { check_golden(pair, "a.jpg", {}, {.update = true}); }));
}

TEST_F(Library, AGoldenThatCouldProveNothingIsRefused) {
  const Image no_alpha = rgba_image({1, 1}, {test_red.with_alpha(0)});
  EXPECT_TRUE(
      fails_with("every pixel has alpha 0", [&] { check_golden(no_alpha, "a.png", {}, {.update = true}); }));
  EXPECT_TRUE(check_golden(rgba_image({1, 1}, {clear_color}), "a.png", {}, {.update = true}));
  const Image indexed = indexed_image({1, 1}, {0}, {test_red});
  EXPECT_TRUE(
      fails_with("end its name in .png", [&] { check_golden(indexed, "a.spr", {}, {.update = true}); }));
}

template <typename Matcher>
constexpr bool can_be_negated = requires(Matcher matcher) {
  testing::Not(matcher);
};
static_assert(can_be_negated<int> && !can_be_negated<GoldenMatcher>);

TEST_F(Library, TheMatcherFollowsTheEnvironment) {
  EXPECT_FALSE(testing::Value(pair, MatchesGolden("a.png")));
  set_variable("SCANLOOM_UPDATE", "1");
  EXPECT_THAT(pair, MatchesGolden("a.png"));
  set_variable("SCANLOOM_UPDATE", "0");
  set_variable("SCANLOOM_FAILURES", "seen");
  testing::StringMatchResultListener said;
  EXPECT_FALSE(testing::ExplainMatchResult(MatchesGolden("a.png"), other, &said));
  EXPECT_THAT(said.str(), AllOf(HasSubstr("1 pixel differs at (1,0)"), HasSubstr("seen/a.actual.png")));
  EXPECT_THAT(other, MatchesGolden("a.png", {.tolerance = 3}));
  EXPECT_EQ(testing::DescribeMatcher<Image>(MatchesGolden("a.png"), true), "differs from the golden a.png");
  EXPECT_EQ(testing::PrintToString(pair), "a picture of 2x1");
}

TEST(PublicValues, ColoursPalettesRectanglesAndErrors) {
  EXPECT_EQ(parse_color("#FF000080"), test_red.with_alpha(128));
  EXPECT_EQ(color_text(test_blue), "#0000ff");
  const Palette palette{{test_red, test_green.with_alpha(0)}};
  EXPECT_EQ(palette.transparent_index(), 1);
  EXPECT_TRUE(same_entries(palette, {{test_red, test_green, {0, 0, 0}}}));
  EXPECT_FALSE(same_entries(palette, {{test_red, test_green, test_blue}}));
  EXPECT_EQ(intersect({0, 0, 4, 4}, {2, 3, 9, 9}), (Rect{2, 3, 2, 1}));
  EXPECT_EQ(unite({0, 0, 1, 1}, {2, 3, 1, 1}), (Rect{0, 0, 3, 4}));
  EXPECT_EQ(floor_div(-1, 8), -1);
  EXPECT_EQ(floor_mod(-1, 8), 7);
  EXPECT_EQ(test_red.packed(), 0xFF0000FF);
  EXPECT_STREQ(Error("bad").at("byte 3").in("a").in("b").hint("mend it").what(), "a: byte 3: bad; mend it");
  EXPECT_TRUE(Error::usage("bad").is_usage());
  EXPECT_EQ(as_text(as_bytes("text")), "text");
  // GoogleTest has no classes of characters on Windows.
  EXPECT_THAT(std::string(version()),
              testing::MatchesRegex(on_windows ? R"(\d+\.\d+\.\d+)" : R"([0-9]+\.[0-9]+\.[0-9]+)"));
}

}  // namespace
}  // namespace scanloom
