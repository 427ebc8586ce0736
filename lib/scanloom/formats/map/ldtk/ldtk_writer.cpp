#include "scanloom/formats/map/ldtk/ldtk_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"

namespace scanloom {
namespace {

std::string auto_tiles_text(const std::vector<LdtkTile>& tiles) {
  fmt::memory_buffer text;
  for (const LdtkTile& tile : tiles) {
    fmt::format_to(fmt::appender(text),
                   FMT_COMPILE("{}\n            {{\"px\": [{}, {}], \"src\": [{}, {}], \"f\": {}, \"t\": {}, "
                               "\"d\": [{}, {}], \"a\": {}}}"),
                   text.size() == 0 ? '[' : ',', tile.at.x, tile.at.y, tile.source.x, tile.source.y,
                   tile.flips, tile.id, tile.rule, tile.cell, tile.alpha);
  }
  return tiles.empty() ? "[]" : fmt::to_string(text) + "]";
}

std::span<Json> items_under(Json& record, std::string_view key) {
  Json* const list = record.find(key);
  return list != nullptr ? list->items() : std::span<Json>();
}

/// Of a path, a list of them, or the editor's own record of one.
void change_ldtk_value(Json* value, const PathChange& change) {
  if (value == nullptr) return;
  change_json_path(value, change);
  for (Json& item : value->items()) change_ldtk_value(&item, change);
  change_ldtk_value(value->find("params"), change);
}

/// Of fields, or of their definitions.
void change_field_paths(std::span<Json> fields, const PathChange& change) {
  for (Json& field : fields) {
    const Json* const type = field.find("__type");
    const std::string* const name = type != nullptr ? type->get_if<std::string>() : nullptr;
    if (name == nullptr || (*name != "FilePath" && *name != "Array<FilePath>")) continue;
    for (const char* key : {"__value", "realEditorValues", "defaultOverride"})
      change_ldtk_value(field.find(key), change);
  }
}

void change_level_paths(Json& level, const PathChange& change) {
  change_json_path(level.find("bgRelPath"), change);
  change_field_paths(items_under(level, "fieldInstances"), change);
  for (Json& layer : items_under(level, "layerInstances")) {
    change_json_path(layer.find("__tilesetRelPath"), change);
    for (Json& entity : items_under(layer, "entityInstances"))
      change_field_paths(items_under(entity, "fieldInstances"), change);
  }
}

}  // namespace

void store_auto_tiles(Json& record, const LdtkLevel& level) {
  const std::span<Json> layers = items_under(record, "layerInstances");
  for (size_t i = 0; i < layers.size(); ++i) {
    layers[i].set("__cWid", level.layers[i].cells.w);
    layers[i].set("__cHei", level.layers[i].cells.h);
    layers[i].set("autoLayerTiles", Json::Verbatim{auto_tiles_text(level.layers[i].auto_tiles)});
  }
}

void change_ldtk_paths(Json& document, const PathChange& change) {
  Json* const defs = document.find("defs");
  if (defs == nullptr) return change_level_paths(document, change);
  change_json_path(document.find("backupRelPath"), change);
  for (Json& tileset : items_under(*defs, "tilesets")) change_json_path(tileset.find("relPath"), change);
  for (Json& source : items_under(*defs, "externalEnums"))
    change_json_path(source.find("externalRelPath"), change);
  for (Json& entity : items_under(*defs, "entities"))
    change_field_paths(items_under(entity, "fieldDefs"), change);
  change_field_paths(items_under(*defs, "levelFields"), change);
  for (Json* const level : ldtk_level_records(document)) change_level_paths(*level, change);
}

}  // namespace scanloom
