// One level: its layers, tiles, entities and fields.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {
namespace {

/// The ids that a level's entities have as objects, by their iids.
using EntityIds = std::map<std::string, int>;

RealPoint read_ldtk_reals(const JsonField& list, size_t count, size_t first, double least, double most) {
  const std::vector<JsonField> numbers = list.items(count);
  return {numbers[first].number(least, most), numbers[first + 1].number(least, most)};
}

/// `type` is such as "Int" or "LocalEnum.Item".
Property ldtk_value_property(std::string name, std::string_view type, const Json& value,
                             const EntityIds& entities) {
  const auto* const text = value.get_if<std::string>();
  if (type == "Float" && !value.is_null()) return {std::move(name), value, "float"};
  if (type == "FilePath" && text != nullptr) return {std::move(name), value, "file"};
  if (type == "Color" && text != nullptr && text->size() == 7)
    return {std::move(name), "#ff" + lower_case(text->substr(1)), "color"};
  if (const Json* const iid = value.find("entityIid");
      iid != nullptr && iid->get_if<std::string>() != nullptr) {
    if (const auto found = entities.find(*iid->get_if<std::string>()); found != entities.end())
      return {std::move(name), found->second, "object"};
  }
  return {std::move(name), value.is_null() ? Json("") : value};
}

/// A field that is not set is left out.
Properties read_ldtk_fields(const JsonField& owner, const EntityIds& entities) {
  Properties properties;
  for (const JsonField& field : owner.list("fieldInstances")) {
    const std::optional<JsonField> value = field.given("__value");
    if (!value) continue;
    const std::string& name = field["__identifier"].text();
    const std::string_view type = field["__type"].text();
    const std::optional<std::string_view> item_type = ldtk_item_type(type);
    if (!item_type) {
      properties.push_back(ldtk_value_property(name, type, value->value(), entities));
      continue;
    }
    Properties items;
    for (const JsonField& item : value->items())
      items.push_back(ldtk_value_property("", *item_type, item.value(), entities));
    properties.push_back(compound_property(name, std::move(items), true));
  }
  return properties;
}

/// A field that is not set has an entry too, since it switches off every group that asks for a biome.
std::map<int, std::vector<std::string>> read_ldtk_biomes(const JsonField& level) {
  std::map<int, std::vector<std::string>> biomes;
  for (const JsonField& field : level.list("fieldInstances")) {
    std::vector<std::string>& words = biomes[read_ldtk_number(field, "defUid").value_or(0)];
    const std::optional<JsonField> value = field.given("__value");
    if (!value) continue;
    for (const JsonField& item : value->is_array() ? value->items() : std::vector{*value}) {
      if (item.is_text()) words.push_back(item.text());
    }
  }
  return biomes;
}

LdtkEntity read_ldtk_entity(const JsonField& record, int id, const EntityIds& entities) {
  constexpr int most = limits::image_side;
  const std::string& name = record["__identifier"].text();
  const RealPoint size = to_real({record["width"].integer(0, most), record["height"].integer(0, most)});
  const RealPoint pivot =
      record.given("__pivot") ? read_ldtk_reals(record["__pivot"], 2, 0, -most, most) : RealPoint{};
  const RealPoint corner = to_real(read_point(record["px"])) - RealPoint{pivot.x * size.x, pivot.y * size.y};
  LdtkEntity entity{{.id = id,
                     .name = name,
                     .type = name,
                     .at = corner,
                     .size = size,
                     .properties = read_ldtk_fields(record, entities)}};
  Properties& properties = entity.object.properties;
  if (const auto iid = record.given("iid")) properties.push_back({"ldtk.iid", iid->text()});
  if (pivot != RealPoint{}) {
    properties.push_back({"ldtk.pivot_x", pivot.x});
    properties.push_back({"ldtk.pivot_y", pivot.y});
  }
  std::vector<std::string> tags;
  for (const JsonField& tag : record.list("__tags")) tags.push_back(tag.text());
  if (!tags.empty()) properties.push_back({"ldtk.tags", join(tags, ",")});
  entity.color = record.given("__smartColor") ? read_color(record["__smartColor"]) : Rgba{255, 255, 255};
  if (const auto tile = record.given("__tile"); tile && tile->find("w")) {
    entity.icon_tileset = read_ldtk_number(*tile, "tilesetUid");
    entity.icon = {(*tile)["x"].integer(0, most), (*tile)["y"].integer(0, most),
                   (*tile)["w"].integer(0, most), (*tile)["h"].integer(0, most)};
  }
  return entity;
}

/// There are too many tiles to make a JsonField of each number.
int quick_number(const Json* value, std::string_view key, int least, int most) {
  if (value == nullptr) throw Error(fmt::format("the key \"{}\" is missing", key));
  const auto* const whole = value->get_if<int64_t>();
  if (whole != nullptr && *whole >= least && *whole <= most) return static_cast<int>(*whole);
  return at_place(std::string(key), [&] { return JsonField(*value).integer(least, most); });
}

Point quick_point(const Json& record, std::string_view key) {
  const Json* const value = record.find(key);
  const auto* const pair = value != nullptr ? value->get_if<Json::Array>() : nullptr;
  if (pair == nullptr || pair->size() != 2) return read_point(JsonField(record)[key]);
  return {quick_number(&pair->front(), key, -limits::coordinate, limits::coordinate),
          quick_number(&pair->back(), key, -limits::coordinate, limits::coordinate)};
}

std::vector<LdtkTile> read_ldtk_tiles(const JsonField& layer, std::string_view key) {
  std::vector<LdtkTile> tiles;
  const std::optional<JsonField> list = layer.given(key);
  if (!list) return tiles;
  if (!list->is_array()) throw list->expected("an array of tiles");
  try {
    for (const Json& record : *list->value().get_if<Json::Array>()) {
      LdtkTile tile{quick_point(record, "px"), quick_point(record, "src")};
      if (const Json* const flips = record.find("f")) tile.flips = quick_number(flips, "f", 0, 3);
      if (const Json* const alpha = record.find("a")) tile.alpha = JsonField(*alpha).number(0, 1);
      tiles.push_back(tile);
    }
  } catch (const Error& error) {
    throw error.at(fmt::format("{}[{}]", key, tiles.size()));
  }
  return tiles;
}

Grid<int> read_int_grid(const JsonField& layer, Size cells) {
  const std::optional<JsonField> list = layer.given("intGridCsv");
  if (!list) throw Error("it has no intGridCsv").hint("save the project with LDtk 1.0 or later");
  if (!list->is_array()) throw list->expected("an array of numbers");
  const Json::Array& numbers = *list->value().get_if<Json::Array>();
  if (std::ssize(numbers) != cells.area()) {
    throw Error(fmt::format("intGridCsv has {}, and {}x{} cells need {}",
                            counted(std::ssize(numbers), "value"), cells.w, cells.h, cells.area()))
        .hint("give one for each cell by rows, or change the level's pxWid and pxHei");
  }
  Grid<int> values(cells);
  int at = 0;
  try {
    for (int& value : values.cells()) value = quick_number(&numbers[at++], "intGridCsv", 0, INT32_MAX);
  } catch (const Error& error) {
    throw error.at(cell_name({(at - 1) % cells.w, (at - 1) / cells.w}));
  }
  return values;
}

void read_ldtk_layer(const JsonField& record, const LdtkLayerDef& def, Size level, const EntityIds& entities,
                     LdtkLayer& layer, int& last_id) {
  // As in the editor, the level's size decides, and `__cWid` and `__cHei` only repeat it.
  const Point shift = read_ldtk_pair(record, "pxOffset?", 0, -limits::image_side, limits::image_side);
  const auto cells = [&](int pixels) { return std::max(0, (pixels + def.grid - 1) / def.grid); };
  layer.cells = {cells(level.w - shift.x), cells(level.h - shift.y)};
  limits::check(layer.cells.area(), limits::map_cells, "cells in a layer");
  layer.visible = record.boolean_or("visible", true);
  layer.opacity = record.number_or("__opacity", def.opacity, 0, 1);
  layer.offset = read_ldtk_pair(record, "__pxTotalOffset?", 0, -limits::image_side, limits::image_side);
  layer.seed = read_ldtk_number(record, "seed").value_or(0);
  layer.tileset =
      read_ldtk_number(record, record.given("overrideTilesetUid") ? "overrideTilesetUid" : "__tilesetDefUid");
  if (!layer.tileset) layer.tileset = def.tileset;
  for (const JsonField& uid : record.list("optionalRules"))
    layer.optional_groups.push_back(uid.integer(INT32_MIN, INT32_MAX));
  if (def.kind == LdtkLayerKind::int_grid) layer.values = read_int_grid(record, layer.cells);
  layer.auto_tiles = read_ldtk_tiles(record, "autoLayerTiles");
  layer.grid_tiles = read_ldtk_tiles(record, "gridTiles");
  for (const JsonField& entity : record.list("entityInstances"))
    layer.entities.push_back(read_ldtk_entity(entity, ++last_id, entities));
}

std::optional<LdtkBackground> read_ldtk_background(const JsonField& level) {
  constexpr double most = limits::coordinate;
  LdtkBackground read{read_ldtk_text(level, "bgRelPath")};
  if (read.path.empty()) return std::nullopt;
  if (read_ldtk_text(level, "bgPos") == "Repeat") {
    read.repeat_pivot = {level.number_or("bgPivotX", 0, 0, 1), level.number_or("bgPivotY", 0, 0, 1)};
  } else if (const auto place = level.given("__bgPos")) {
    read.at = read_ldtk_reals((*place)["topLeftPx"], 2, 0, -most, most);
    read.fit = {read_ldtk_reals((*place)["cropRect"], 4, 0, -limits::image_side, limits::image_side),
                read_ldtk_reals((*place)["cropRect"], 4, 2, 0, limits::image_side),
                read_ldtk_reals((*place)["scale"], 2, 0, 1.0 / limits::image_side, limits::image_side)};
  }
  return read;
}

EntityIds number_ldtk_entities(const std::vector<JsonField>& layers) {
  EntityIds ids;
  int last = 0;
  for (const JsonField& layer : layers) {
    for (const JsonField& entity : layer.list("entityInstances")) ids[read_ldtk_text(entity, "iid")] = ++last;
  }
  return ids;
}

size_t ldtk_def_position(const JsonField& layer, const LdtkProject& project) {
  const JsonField uid = layer["layerDefUid"];
  const auto found = std::ranges::find(project.layers, uid.integer(INT32_MIN, INT32_MAX), &LdtkLayerDef::uid);
  if (found == project.layers.end()) throw uid.error("the project defines no layer with this uid");
  return found - project.layers.begin();
}

}  // namespace

LdtkLevel decode_ldtk_level(const Json& record, const LdtkProject& project, LdtkLevel level) {
  const JsonField root(record);
  std::vector<JsonField> layers;
  EntityIds entities;
  at_place(level_place(level), [&] {
    layers = root["layerInstances"].items();
    level.area = Rect::at(level.area.corner(), {root["pxWid"].integer(1, limits::image_side),
                                                root["pxHei"].integer(1, limits::image_side)});
    entities = number_ldtk_entities(layers);
    level.color = read_color(root["__bgColor"]);
    level.background = read_ldtk_background(root);
    level.fields = read_ldtk_fields(root, entities);
    if (const auto iid = root.given("iid")) level.fields.push_back({"ldtk.iid", iid->text()});
    level.biomes = read_ldtk_biomes(root);
    for (const JsonField& layer : layers) level.layers.push_back({ldtk_def_position(layer, project)});
  });
  int last_id = 0;
  int64_t cells = 0;
  for (size_t i = 0; i < layers.size(); ++i) {
    LdtkLayer& layer = level.layers[i];
    const LdtkLayerDef& def = project.layers[layer.def];
    at_place(level_place(level, def), [&] {
      read_ldtk_layer(JsonField(layers[i].value()), def, level.area.size(), entities, layer, last_id);
      limits::check(cells += layer.cells.area(), limits::map_total_cells, "cells in all layers");
    });
  }
  return level;
}

}  // namespace scanloom
