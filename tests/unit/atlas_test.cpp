#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/model/pixels.hpp"
#include "scanloom/ops/sheet/atlas_frames.hpp"
#include "scanloom/ops/sheet/atlas_pages.hpp"
#include "scanloom/ops/sheet/cut.hpp"
#include "support.hpp"

namespace scanloom {
namespace {

const std::vector<Rgba> atlas_test_colors{test_red, clear_color, test_blue};

AtlasSource atlas_test_source(const std::string& name, int frames = 1, std::vector<Tag> tags = {}) {
  return {
      name + ".png", name, {std::vector<Frame>(frames, {filled_image({1, 1}, test_red)}), std::move(tags)}};
}

std::string atlas_animations_text(const Sprite& sprite) {
  std::string text;
  for (const Tag& tag : sprite.tags) {
    text += tag.name + ":";
    for (const int position : tag.frames) text += " " + sprite.frames[position].name;
    text += "; ";
  }
  return text;
}

AtlasPage only_atlas_page(const Json& document) {
  Diagnostics warnings;
  return decode_atlas_pages(document, warnings).at(0);
}

TEST(Pack, KeepsEverySizeInsideTheSheetAndApart) {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    std::vector<Size> sizes(random.between(1, 30));
    for (Size& size : sizes) size = {random.between(1, 20), random.between(1, 20)};
    const PackRules rules{random.between(0, 3), 128, round % 2 == 0};
    ASSERT_TRUE(fits_one_sheet(sizes, rules));
    const Packing packing = pack(sizes, rules);
    EXPECT_LE(std::max(packing.sheet.w, packing.sheet.h), 128);
    for (size_t i = 0; i < sizes.size(); ++i) {
      EXPECT_TRUE(Rect::of(packing.sheet).contains(Rect::at(packing.corners[i], sizes[i])));
      const Rect padded = Rect::at(packing.corners[i] - Point{rules.padding, rules.padding},
                                   {sizes[i].w + 2 * rules.padding, sizes[i].h + 2 * rules.padding});
      for (size_t j = 0; j < i; ++j)
        EXPECT_TRUE(intersect(padded, Rect::at(packing.corners[j], sizes[j])).empty());
    }
  }
}

TEST(Pack, LeavesNoPaddingAtTheEdges) {
  const std::vector<Size> four(4, {7, 7});
  EXPECT_EQ(pack(four, {2, 16}).sheet, (Size{16, 16}));
  EXPECT_FALSE(fits_one_sheet(four, {2, 15}));
}

TEST(Sprite, AndItsTagsBindAsTwoMembers) {
  Sprite sprite = atlas_test_source("a", 2, {{"idle", {1}}}).sprite;
  auto& [frames, tags] = sprite;
  const auto& [name, order] = tags.at(0);
  EXPECT_EQ(&frames, &sprite.frames);
  EXPECT_EQ(&name, &sprite.tags[0].name);
  EXPECT_EQ(order, std::vector{1});
  const auto [copied_frames, copied_tags] = sprite;
  EXPECT_EQ(copied_frames.size() + copied_tags.size(), 3U);
}

TEST(AtlasFrames, SeriesPlayInTheOrderOfTheirNumbers) {
  Diagnostics warnings;
  const Sprite sprite = gather_atlas_frames(
      {atlas_test_source("walk10"), atlas_test_source("walk2"), atlas_test_source("lone1"),
       atlas_test_source("run_01"), atlas_test_source("run_02"), atlas_test_source("fx/1"),
       atlas_test_source("fx/2"), atlas_test_source("v2", 2), atlas_test_source("1"), atlas_test_source("2")},
      "sheet", false, warnings);
  EXPECT_EQ(atlas_animations_text(sprite),
            "walk: walk2 walk10; run: run_01 run_02; fx: fx/1 fx/2; v2: v2_1 v2_2; sheet: 1 2; ");
}

TEST(AtlasFrames, TagsThatShareANameGoUnderTheirFiles) {
  Diagnostics warnings;
  const Sprite sprite =
      gather_atlas_frames({atlas_test_source("a", 1, {{"idle", {0}}, {"hit", {0}}, {"idle", {0}}}),
                           atlas_test_source("b", 1, {{"idle", {0}}})},
                          "sheet", false, warnings);
  EXPECT_EQ(atlas_animations_text(sprite), "a/idle: a; hit: a; a/idle-2: a; b/idle: b; ");
}

TEST(AtlasPages, TrimsAndExtrudesOnTheTransparentIndex) {
  const Sprite sprite{
      {{indexed_image({4, 2}, {1, 1, 1, 1, 1, 0, 2, 1}, atlas_test_colors), 0, Point{1, 2}, "a"}}};
  const AtlasSheet sheet = std::move(pack_atlas(sprite, {.trim = true, .extrude = 1}).at(0));
  EXPECT_EQ(whole(*sheet.rows),
            indexed_image({4, 3}, {0, 0, 2, 2, 0, 0, 2, 2, 0, 0, 2, 2}, atlas_test_colors));
  EXPECT_EQ(sheet.page.frames.at(0), (AtlasFrame{"a", {1, 1, 2, 1}, {1, 1}, {4, 2}, 100, Pivot{0.25, 1}}));
}

TEST(AtlasPages, EveryFrameComesBackThroughTheJson) {
  Random random(2);
  Sprite sprite;
  for (int i = 0; i < 60; ++i) {
    Image image(ImageLayout{{random.between(1, 14), random.between(1, 14)}});
    paste(noise_image({9, 9}, PixelKind::rgba, i % 50), image,
          {random.between(-9, 5), random.between(-3, 5)});
    for (int y = 0; y < image.height(); ++y) {
      for (Rgba& color : image.rgba_row(y)) color = color.a == 0 ? clear_color : color;
    }
    sprite.frames.push_back(
        {image, i + 1, Point{random.between(-20, 20), random.between(-20, 20)}, std::to_string(i)});
  }
  const std::vector<AtlasSheet> sheets = pack_atlas(sprite, {.packing = {1, 32}, .trim = true, .extrude = 1});
  EXPECT_GT(sheets.size(), 2U);
  size_t position = 0;
  for (const AtlasSheet& sheet : sheets) {
    const AtlasPage page = only_atlas_page(Json::parse(as_bytes(encode_atlas_page(sheet.page).dump())));
    EXPECT_EQ(page, sheet.page);
    for (const AtlasFrame& entry : page.frames) {
      const Frame cut = cut_atlas_frame(whole(*sheet.rows), entry);
      const Frame& original = sprite.frames.at(position++);
      EXPECT_EQ(std::tie(cut.image, cut.duration, cut.anchor, cut.name),
                std::tie(original.image, original.duration, original.anchor, original.name));
    }
  }
  EXPECT_EQ(position, sprite.frames.size());
}

TEST(AtlasJson, GivesEachDirectionOfFrameTag) {
  AtlasPage page{"sheet.png"};
  for (const char* key : {"a", "b", "c"}) page.frames.push_back({key, {0, 0, 1, 1}, {}, {1, 1}});
  page.animations = {{"forward", {"b", "c"}},
                     {"reverse", {"c", "b", "a"}},
                     {"pingpong", {"a", "b", "c", "b"}, 0, true},
                     {"pingpong_reverse", {"c", "b", "a"}, 1, true},
                     {"skipping", {"a", "c"}}};
  const Json written = encode_atlas_page(page);
  const Json tags_only = Json::object({{"frames", *written.find("frames")}, {"meta", *written.find("meta")}});
  page.animations.pop_back();
  EXPECT_EQ(only_atlas_page(tags_only), page);
  for (const Json& tag : *written.find("meta")->find("frameTags")->get_if<Json::Array>()) {
    EXPECT_EQ(tag.find("direction")->dump(), tag.find("name")->dump());
  }
}

TEST(AtlasJson, RefusesEveryPrefix) {
  const std::string text =
      encode_atlas_page({"sheet.png", {}, {{"a", {0, 0, 1, 1}, {}, {1, 1}}}}).dump_line();
  for (size_t length = 0; length < text.size(); ++length) {
    EXPECT_THROW(only_atlas_page(Json::parse(as_bytes(text).first(length))), Error);
  }
}

}  // namespace
}  // namespace scanloom
