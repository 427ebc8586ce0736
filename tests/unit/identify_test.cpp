#include "scanloom/load/identify.hpp"

#include "scanloom/base/text.hpp"
#include "scanloom/model/pixels.hpp"
#include "unit/support.hpp"

namespace scanloom {

TEST(Identify, GoesByContentBeforeName) {
  struct Case {
    std::string path;
    std::string content;
    AssetKind kind;
    std::string_view format;
  };
  const std::string png(as_text(encode_png(filled_image({1, 1}, test_red))));
  const std::vector<Case> cases{
      {"a.PCX", png, AssetKind::image, "png"},
      {"a.pal", png, AssetKind::image, "png"},
      {"a.json", png, AssetKind::image, "png"},
      {"a.pal", "BM" + std::string(766, '\1'), AssetKind::palette, "vga"},
      {"a.col", "<" + std::string(767, '\1'), AssetKind::palette, "vga"},
      {"a.png", "GIMP Palette\n1 2 3\n", AssetKind::palette, "gpl"},
      {"a.txt", "ff0000\n", AssetKind::palette, "hex"},
      {"a.json", R"({"colors": []})", AssetKind::palette, "json"},
      {"a.xml", "\xEF\xBB\xBF<?xml?>\r\n<map><tileset/></map>", AssetKind::map, "tmx"},
      {"a.xml", "<tileset/>", AssetKind::map_tileset, "tileset"},
      {"a.tmx", R"({"orientation": "orthogonal"})", AssetKind::map, "tmj"},
      {"a.json", R"({"tilewidth": 8, "tiles": []})", AssetKind::map_tileset, "tileset"},
      {"a.json", R"({"tilewidth": 8, "frames": {}})", AssetKind::atlas, "atlas"},
      {"a.json", R"({"tiles": []})", AssetKind::tileset, "tileset"},
      {"a", "// mine\n{\"frames\": {}}", AssetKind::atlas, "atlas"},
      {"a.json", R"({"view": "flat", "tilesets": []})", AssetKind::scene, "scene"},
      {"a.json", R"({"legend": {}})", AssetKind::level, "level"},
      {"a.json", "{}", AssetKind::unknown, ""},
      {"a.txt", "my notes", AssetKind::unknown, ""},
      {"a.doc", "words", AssetKind::unknown, ""}};
  for (const Case& each : cases) {
    const Identity found = identify(as_bytes(each.content), each.path);
    EXPECT_EQ(found.kind, each.kind) << each.path << ' ' << each.format;
    EXPECT_EQ(found.format_name(), each.format) << each.path;
  }
}

TEST(Identify, SaysWhatAFileIsInstead) {
  EXPECT_STREQ(identify(as_bytes("<map/>"), "a.tmx").is_not("an image").what(),
               "this is a map, not an image; `scanloom render` draws it");
  EXPECT_TRUE(fails_with("line 1", [] { identify(as_bytes("{"), "a.json"); }));
}

TEST(ImageFormats, EachThatIsReadAndWrittenKnowsItsOwnFiles) {
  Image image = indexed_image({8, 8}, Bytes(64, 1), {test_red, test_green});
  int tried = 0;
  for (const ImageFormat* format : output_formats()) {
    EXPECT_EQ(output_format_of(format->extensions.front()), format);
    if (format->decode == nullptr) continue;
    Diagnostics warnings;
    Workers alone;
    const Bytes file = encode_image(image, *format, {}, warnings, alone);
    EXPECT_EQ(image_format_of(file, format->extensions.front()), format) << format->name;
    const Sprite back =
        decode_sprite(file, format->extensions.front(), warnings, alone, {[&] { return image.palette(); }});
    EXPECT_NEAR(back.frames.at(0).image.color_at({7, 7}).g, 255, 1) << format->name;
    ++tried;
  }
  EXPECT_EQ(tried, 7);
}

TEST(MapFormats, EachKnowsAndReadsWhatItWrites) {
  TileMap map{{}, {3, 2}};
  map.projection.tile = {8, 4};
  for (const MapFormat& format : map_formats()) {
    if (format.family != MapFormat::Family::map) continue;
    Bytes file;
    format.encode(map, {}, [&](ByteView piece) { file.insert(file.end(), piece.begin(), piece.end()); });
    const Identity found = identify(file, "a");
    ASSERT_EQ(found.map, &format);
    Diagnostics warnings;
    EXPECT_EQ(format.decode({file, found.json ? &*found.json : nullptr}, warnings).size, map.size);
    EXPECT_EQ(map_format_for(format.extension), &format);
  }
}

}  // namespace scanloom
