#include <fmt/format.h>

#include <array>

#include "scanloom/base/text.hpp"
#include "scanloom/commands/info/file_facts.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/formats/map/tiled/tiled_world.hpp"
#include "scanloom/load/worlds.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

void add_layer_facts(const TileMap& map, FileFacts& facts) {
  constexpr std::array<std::string_view, 4> kinds{"tiles", "objects", "image", "group"};
  Json layers = Json::array();
  std::vector<std::string> names;
  for_each_layer(map.layers, [&](const Layer& layer) {
    layers.push(Json::object({{"name", layer.name},
                              {"kind", kinds.at(static_cast<size_t>(layer.kind))},
                              {"visible", layer.visible}}));
    names.push_back(Json(layer.name).dump_line());
  });
  facts.add("layers", layers, names.empty() ? "no layers" : "layers " + join(names, " "));
}

void add_one_maps_facts(const TileMap& map, std::string_view format, FileFacts& facts) {
  constexpr std::array<std::string_view, 5> projections{"square", "diamond", "staggered", "slide",
                                                        "hexagonal"};
  const std::string projection(projections.at(static_cast<size_t>(map.projection.kind)));
  const Size tile = map.projection.tile;
  facts.add("type", "map");
  facts.add("format", format, fmt::format("{} map", format));
  facts.add("projection", projection, projection);
  facts.add("cells", map.infinite ? Json() : Json::array({map.size.w, map.size.h}),
            map.infinite ? "infinite" : fmt::format("{}x{} cells", map.size.w, map.size.h));
  facts.add("tile", Json::array({tile.w, tile.h}), fmt::format("{}x{} tiles", tile.w, tile.h));
  Json tilesets = Json::array();
  for (const MapTileset& used : map.tilesets)
    tilesets.push(used.source.empty() ? used.tileset.name : used.source);
  facts.add("tilesets", tilesets, counted(std::ssize(map.tilesets), "tileset"));
  add_layer_facts(map, facts);
}

void add_tiled_world_facts(const TiledWorld& world, FileFacts& facts) {
  Json maps = Json::array();
  for (const TiledWorld::Entry& map : world.maps)
    maps.push(Json::object({{"name", map.path}, {"at", to_json(map.area.corner())}}));
  Json patterns = Json::array();
  for (const TiledWorld::Pattern& pattern : world.patterns) patterns.push(pattern.expression);
  facts.add("format", "world", "Tiled world");
  facts.add("levels", maps, counted(std::ssize(world.maps), "map"));
  facts.add("patterns", patterns,
            world.patterns.empty() ? "" : counted(std::ssize(world.patterns), "pattern"));
}

void add_ldtk_facts(const LdtkProject& project, FileFacts& facts) {
  constexpr std::array<std::string_view, 4> kinds{"intgrid", "objects", "tiles", "auto"};
  facts.add("format", "ldtk", fmt::format("LDtk {} project", project.version));
  Json levels = Json::array();
  std::vector<std::string> names;
  for (const LdtkLevel& level : project.levels) {
    levels.push(Json::object({{"name", level.full_name()},
                              {"at", to_json(level.area.corner())},
                              {"size", to_json(level.area.size())}}));
    names.push_back(Json(level.full_name()).dump_line());
  }
  facts.add("levels", levels, fmt::format("{} ({})", counted(std::ssize(names), "level"), listed(names, 8)));
  Json tilesets = Json::array();
  for (const LdtkTileset& tileset : project.tilesets) {
    if (!tileset.path.empty()) tilesets.push(tileset.path);
  }
  facts.add("tilesets", tilesets, counted(std::ssize(tilesets.items()), "tileset"));
  Json layers = Json::array();
  names.clear();
  for (size_t n = project.layers.size(); n-- > 0;) {
    const LdtkLayerDef* const layer = &project.layers[n];
    layers.push(Json::object({{"name", layer->name},
                              {"kind", kinds.at(static_cast<size_t>(layer->kind))},
                              {"grid", layer->grid}}));
    names.push_back(Json(layer->name).dump_line());
  }
  facts.add("layers", layers, names.empty() ? "no layers" : "layers " + join(names, " "));
}

}  // namespace

void add_map_facts(ByteView bytes, Identity& found, Diagnostics& warnings, FileFacts& facts) {
  if (found.map->family == MapFormat::Family::map)
    return add_one_maps_facts(decode_map(bytes, found, warnings), found.format_name(), facts);
  const Json document = take_document(found, bytes);
  facts.add("type", "world");
  if (found.map->family == MapFormat::Family::ldtk)
    return add_ldtk_facts(decode_ldtk_project(document, warnings), facts);
  add_tiled_world_facts(decode_tiled_world(document), facts);
}

}  // namespace scanloom
