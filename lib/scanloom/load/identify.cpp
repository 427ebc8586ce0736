#include "scanloom/load/identify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/path.hpp"
#include "scanloom/formats/console/console_json.hpp"
#include "scanloom/formats/palette/palette_binary.hpp"
#include "scanloom/formats/sheet/atlas_json.hpp"
#include "scanloom/formats/sheet/tile_sheet_json.hpp"

namespace scanloom {
namespace {

struct KindWords {
  std::string_view name;
  std::string_view phrase;
  std::string_view use;
};

/// By AssetKind.
constexpr std::array<KindWords, 13> kind_words{{
    {"", "", ""},
    {"image", "an image", "`scanloom convert` and `scanloom render` take it"},
    {"palette", "a palette", "`scanloom palette` converts it"},
    {"atlas", "an atlas", "`scanloom convert` cuts it into its frames"},
    {"tileset", "a tileset", "`scanloom convert` cuts it into its tiles"},
    {"tileset", "a map's tileset", "`scanloom convert` cuts it into its tiles"},
    {"map", "a map", "`scanloom render` draws it"},
    {"scene", "a scene", "`scanloom render` draws it"},
    {"level", "a level", "make a level into a map with `scanloom level` first"},
    {"terrain", "a terrain set", "draw the terrain.preview.tmx beside it"},
    {"heightmap", "a heightmap's description",
     R"(draw a block map with the scene {"view": "blocks", "size": [640, 480], "heightmap": IMAGE})"},
    {"project", "a project", "`scanloom build` builds it"},
    {"tiles", "a console's tiles", "`scanloom render` draws it"},
}};

AssetKind kind_by_extension(std::string_view extension) {
  if (is_image_extension(extension)) return AssetKind::image;
  if (is_palette_extension(extension)) return AssetKind::palette;
  if (map_format_for(extension) != nullptr) return AssetKind::map;
  return tileset_format_for(extension) != nullptr ? AssetKind::map_tileset : AssetKind::unknown;
}

AssetKind kind_of_own_json(const Json& document) {
  if (is_console_document(document)) return AssetKind::console_art;
  if (is_tile_sheet(document)) return AssetKind::tileset;
  if (is_atlas_json(document)) return AssetKind::atlas;
  if (document.find("legend") != nullptr) return AssetKind::level;
  if (document.find("terrains") != nullptr) return AssetKind::terrain_set;
  if (document.find("steps") != nullptr) return AssetKind::project;
  if (document.find("crc") != nullptr) return AssetKind::heightmap;
  return document.find("colors") != nullptr ? AssetKind::palette : AssetKind::unknown;
}

/// For XML and JSON.
Identity identify_document(ByteView bytes, std::optional<Json> json, const std::string& extension) {
  Identity found{.palette = PaletteFormat::json, .json = std::move(json)};
  const MapFormat::Content content{bytes, found.json ? &*found.json : nullptr};
  const auto as = [&](AssetKind kind, const MapFormat* format) {
    found.kind = kind;
    found.map = format;
    return std::move(found);
  };
  if (found.json && found.json->find("view") != nullptr) return as(AssetKind::scene, nullptr);
  for (const MapFormat& format : map_formats()) {
    if (format.holds_map(content)) return as(AssetKind::map, &format);
  }
  for (const MapFormat& format : map_formats()) {
    if (format.holds_tileset != nullptr && format.holds_tileset(content))
      return as(AssetKind::map_tileset, &format);
  }
  if (const AssetKind kind = found.json ? kind_of_own_json(*found.json) : AssetKind::unknown;
      kind != AssetKind::unknown)
    return as(kind, nullptr);
  // The reader of the format that its name promises says best what is wrong with it.
  const MapFormat* const named = map_format_for(extension);
  return as(kind_by_extension(extension), named != nullptr ? named : tileset_format_for(extension));
}

}  // namespace

bool Identity::has_frames() const {
  return kind == AssetKind::image || kind == AssetKind::atlas || kind == AssetKind::tileset ||
         kind == AssetKind::map_tileset || kind == AssetKind::console_art;
}

std::string_view Identity::format_name() const {
  if (image != nullptr) return image->name;
  if (kind == AssetKind::map) return map->name;
  if (kind == AssetKind::palette) return palette_format_names().at(static_cast<size_t>(palette));
  return kind_words.at(static_cast<size_t>(kind)).name;
}

Error Identity::is_not(std::string_view wanted) const {
  if (kind == AssetKind::unknown) return Error(fmt::format("this {}is not {}", json ? "JSON " : "", wanted));
  const KindWords& words = kind_words.at(static_cast<size_t>(kind));
  return Error(fmt::format("this is {}, not {}", words.phrase, wanted)).hint(std::string(words.use));
}

Identity identify(ByteView bytes, const std::string& path) {
  const std::string extension = file_extension(path);
  const AssetKind named = kind_by_extension(extension);
  const ImageFormat* const image = image_format_of(bytes, extension);
  const std::optional<PaletteFormat> signed_as = palette_format_by_signature(bytes);
  const auto as_palette = [](PaletteFormat format) {
    return Identity{.kind = AssetKind::palette, .palette = format};
  };
  if (signed_as && signed_as != PaletteFormat::png) return as_palette(*signed_as);
  // A raw palette may start like any image but a PNG, and an SPR may have a raw palette's size.
  const bool may_be_raw = named == AssetKind::palette ||
                          (image != nullptr && image->only_when_named && bytes.size() == raw_palette_bytes);
  if (signed_as || named == AssetKind::image || (image != nullptr && !may_be_raw))
    return {.kind = AssetKind::image, .image = image};

  const bool of_a_map = named == AssetKind::map || named == AssetKind::map_tileset;
  const std::optional<PaletteFormat> palette = detect_palette_format(bytes, of_a_map ? ".json" : extension);
  const bool raw = palette == PaletteFormat::vga || palette == PaletteFormat::act;
  if (named == AssetKind::palette || raw) return as_palette(palette.value_or(PaletteFormat::vga));
  if (Identity xml = identify_document(bytes, std::nullopt, ""); xml.kind != AssetKind::unknown) return xml;
  // UTF-16 passes for a text palette, and the JSON reader says as well as that one what to do about it.
  const bool json = palette == PaletteFormat::json ||
                    (palette == PaletteFormat::jasc && (of_a_map || extension == ".json"));
  if (json) return identify_document(bytes, Json::parse(bytes), extension);
  // Most `.txt` files are no palette, so the content has to say so.
  return palette && detect_palette_format(bytes, "") ? as_palette(*palette) : Identity{};
}

Json parse_document(ByteView bytes, const std::string& path, AssetKind kind) {
  // Under a name that says nothing, JSON of 768 bytes must not pass for a raw palette.
  Identity found = identify(bytes, kind_by_name(path) == AssetKind::unknown ? path + ".json" : path);
  if (found.kind != kind && found.kind != AssetKind::unknown)
    throw found.is_not(kind_words.at(static_cast<size_t>(kind)).phrase);
  return found.json ? std::move(*found.json) : Json::parse(bytes);
}

Json load_document(Loader& loader, const std::string& path, AssetKind kind) {
  return loader.parse(path,
                      [&](const Bytes& bytes, Diagnostics&) { return parse_document(bytes, path, kind); });
}

AssetKind kind_by_name(std::string_view path) {
  return kind_by_extension(file_extension(path));
}

ExtensionFilter extensions_of(std::vector<AssetKind> kinds) {
  const bool json =
      std::ranges::count(kinds, AssetKind::scene) + std::ranges::count(kinds, AssetKind::level) > 0;
  return [json, kinds = std::move(kinds)](std::string_view extension) {
    return (json && extension == ".json") || std::ranges::count(kinds, kind_by_extension(extension)) > 0;
  };
}

}  // namespace scanloom
