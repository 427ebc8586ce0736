#include "scanloom/formats/map/map_formats.hpp"

#include <algorithm>

#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"
#include "scanloom/formats/map/tiled/tiled_world.hpp"
#include "scanloom/formats/map/tiled/tiled_writer.hpp"

namespace scanloom {
namespace {

using MapContent = MapFormat::Content;

/// Engines that load JSON maps, such as Phaser, skip a compressed layer.
template <TiledSyntax Syntax>
void encode_tiled_file(const TileMap& map, const MapWriteOptions& options, const ByteSink& sink) {
  const LayerData usual = Syntax == TiledSyntax::json ? LayerData::array : LayerData::zlib;
  write_tiled_map(map, Syntax, options.layer_data.value_or(usual) == LayerData::zlib, sink);
}

bool is_xml_tileset(MapContent content) {
  const std::string_view text = as_text(content.bytes);
  return looks_like_xml(content.bytes) &&
         text.substr(0, text.find("<map")).find("<tileset") != std::string_view::npos;
}

/// An atlas may give the size of its cells under the same key.
bool is_json_tileset(MapContent content) {
  const auto has = [&](std::string_view key) {
    return content.json != nullptr && content.json->find(key) != nullptr;
  };
  return has("tilewidth") && !has("layers") && !has("frames");
}

const MapFormat* format_with(std::string_view MapFormat::*field, std::string_view extension) {
  const auto found = std::ranges::find(map_formats(), extension, field);
  return extension.empty() || found == map_formats().end() ? nullptr : &*found;
}

}  // namespace

const std::vector<MapFormat>& map_formats() {
  static const std::vector<MapFormat> formats{
      {.name = "tmx",
       .extension = ".tmx",
       .holds_map =
           [](MapContent content) { return looks_like_xml(content.bytes) && !is_xml_tileset(content); },
       .decode = [](MapContent content,
                    Diagnostics& warnings) { return decode_tiled_map(content.bytes, warnings); },
       .encode = encode_tiled_file<TiledSyntax::xml>,
       .outline = tiled_outline,
       .tileset_extension = ".tsx",
       .holds_tileset = is_xml_tileset,
       .decode_tileset = decode_tiled_tileset,
       .encode_tileset =
           [](const Tileset& tileset) { return encode_tiled_tileset(tileset, TiledSyntax::xml); }},
      {.name = "tmj",
       .extension = ".tmj",
       .holds_map = [](MapContent content) { return content.json != nullptr && is_tiled_map(*content.json); },
       .decode =
           [](MapContent content, Diagnostics& warnings) {
             return content.json != nullptr ? decode_tiled_map(*content.json, warnings)
                                            : decode_tiled_map(content.bytes, warnings);
           },
       .encode = encode_tiled_file<TiledSyntax::json>,
       .outline = tiled_outline,
       .tileset_extension = ".tsj",
       .holds_tileset = is_json_tileset,
       .decode_tileset = decode_tiled_tileset,
       .encode_tileset =
           [](const Tileset& tileset) { return encode_tiled_tileset(tileset, TiledSyntax::json); }},
      {.name = "world",
       .extension = ".world",
       .family = MapFormat::Family::tiled_world,
       .holds_map =
           [](MapContent content) { return content.json != nullptr && is_tiled_world(*content.json); }},
      {.name = "ldtk",
       .extension = ".ldtk",
       .family = MapFormat::Family::ldtk,
       .holds_map = [](MapContent content) {
         return content.json != nullptr && is_ldtk_document(*content.json);
       }}};
  return formats;
}

const MapFormat* map_format_for(std::string_view extension) {
  return format_with(&MapFormat::extension, extension);
}

const MapFormat* tileset_format_for(std::string_view extension) {
  return format_with(&MapFormat::tileset_extension, extension);
}

}  // namespace scanloom
