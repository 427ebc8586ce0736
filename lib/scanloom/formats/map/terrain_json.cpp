#include "scanloom/formats/map/terrain_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

std::vector<Terrain> read_terrain_list(const JsonField& field) {
  const std::vector<JsonField> items = field.items();
  if (items.empty() || items.size() > limits::terrains)
    throw field.expected(fmt::format("1 to {} terrains", limits::terrains));
  std::vector<Terrain> terrains;
  for (const JsonField& item : items) {
    item.allow_keys({"name", "image", "durations"});
    const std::string& name = item["name"].text();
    if (std::ranges::any_of(terrains, [&](const Terrain& t) { return equal_ignoring_case(t.name, name); })) {
      throw item["name"].error(fmt::format("two terrains are named \"{}\"", name));
    }
    terrains.push_back({name, terrains.empty() ? item.text_or("image", "") : item["image"].text()});
    if (const auto durations = item.find("durations")) {
      for (const JsonField& duration : durations->one_or_more())
        terrains.back().durations.push_back(duration.integer(1, INT32_MAX));
      if (terrains.back().frames() > limits::terrain_frames)
        throw durations->expected(fmt::format("at most {} frames", limits::terrain_frames));
    }
  }
  return terrains;
}

Size read_terrain_tile(const JsonField& field) {
  const std::vector<JsonField> sides = field.items(2);
  return {sides[0].integer(least_terrain_tile, limits::tile_side),
          sides[1].integer(least_terrain_tile, limits::tile_side)};
}

}  // namespace

TerrainSet decode_terrain_set(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys({"layout", "iso", "tile", "variants", "base", "terrains"});
  TerrainSet set;
  if (const auto layout = root.find("layout")) {
    set.layout = static_cast<SheetLayout>(layout->choice({"precedence", "blob", "dual"}));
  }
  set.iso = root.boolean_or("iso", false);
  set.tile = read_terrain_tile(root["tile"]);
  set.variants = root.integer_or("variants", 1, 1, limits::terrain_variants);
  set.base = root.text_or("base", "");
  if (set.base.empty() && set.layout == SheetLayout::precedence)
    throw Error(R"(the key "base" is missing)").hint(R"(only the "layout" blob or dual can do without)");
  set.terrains = read_terrain_list(root["terrains"]);
  return set;
}

Json encode_terrain_set(const TerrainSet& set) {
  Json terrains = Json::array();
  for (const Terrain& terrain : set.terrains) {
    Json entry = Json::object({{"name", terrain.name}});
    if (!terrain.image.empty()) entry.add("image", terrain.image);
    if (!terrain.durations.empty()) entry.add("durations", Json::array_of(terrain.durations));
    terrains.push(std::move(entry));
  }
  return Json::object({{"version", 1},
                       {"layout", sheet_layout_names()[static_cast<size_t>(set.layout)]},
                       {"iso", set.iso},
                       {"tile", to_json(set.tile)},
                       {"variants", set.variants},
                       {"base", set.base},
                       {"terrains", terrains}});
}

}  // namespace scanloom
