#include "scanloom/formats/map/level_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

constexpr double most_cell_cost = 1'000'000;

/// The position of the path in `paths`, where it is added if it is new.
int tileset_position(std::vector<std::string>& paths, const JsonField& field) {
  const auto position = std::ranges::find(paths, field.text()) - paths.begin();
  if (position == limits::level_kinds)
    throw field.error(fmt::format("a level can use {} tilesets at most", limits::level_kinds));
  if (position == std::ssize(paths)) paths.push_back(field.text());
  return static_cast<int>(position);
}

void check_property_value(const JsonField& value) {
  if (value.is_array()) {
    std::ranges::for_each(value.items(), check_property_value);
  } else if (!value.is_text() && !value.is_number() && !value.is_boolean()) {
    throw value.expected("text, a number, true or false, or a list of those");
  }
}

/// `reserved` are the names that the owner has keys of its own for.
Properties read_own_properties(const JsonField& owner, const std::vector<std::string_view>& reserved) {
  Properties properties;
  const auto field = owner.find("properties");
  if (!field) return properties;
  for (const JsonField& member : field->members()) {
    check_property_value(member);
    if (std::ranges::find(reserved, member.key()) != reserved.end()) {
      throw member.error("this name is reserved").hint("use the key for it beside \"properties\"");
    }
    properties.push_back({std::string(member.key()), member.value()});
  }
  return properties;
}

CellTraits read_cell_traits(const JsonField& field) {
  CellTraits traits{.properties = read_own_properties(field, {"solid", "cost"})};
  if (const auto solid = field.find("solid")) traits.solid = solid->boolean();
  if (const auto cost = field.find("cost")) traits.cost = cost->number(0, most_cell_cost);
  return traits;
}

TerrainName read_terrain_name(const JsonField& field) {
  if (field.value().is_null()) return std::nullopt;
  return field.is_number() ? std::to_string(field.integer(0, INT_MAX)) : field.text();
}

/// `keys` are those that the owner has besides.
Prop read_prop(const JsonField& field, std::vector<std::string_view> keys, Level& level) {
  keys.insert(keys.begin(), {"tileset", "tile", "size", "stand", "name", "type", "solid", "properties"});
  field.allow_keys(keys);
  Prop prop{.place = field.path(),
            .name = field.text_or("name", ""),
            .type = field.text_or("type", ""),
            .solid = field.boolean_or("solid", false),
            .properties = read_own_properties(field, {"solid"})};
  if (const auto tileset = field.find("tileset"))
    prop.tileset = tileset_position(level.object_tilesets, *tileset);
  if (const auto size = field.find("size")) {
    if (prop.tileset)
      throw size->error("an object with a tileset has its tile's size").hint("leave out one of the two");
    prop.size = read_size(*size);
  }
  if (const auto stand = field.find("stand")) {
    if (prop.size) throw stand->error("a rectangle covers its cells");
    prop.on_floor = stand->choice({"center", "bottom"}) == 1;
  }
  if (const auto tiles = field.find("tile")) {
    if (!prop.tileset) throw tiles->error(R"(there is no "tileset" to take it from)");
    for (const JsonField& tile : tiles->one_or_more())
      prop.tiles.push_back(tile.is_text() ? TileName(tile.text())
                                          : TileName(tile.integer(0, limits::tileset_tiles)));
  }
  if (!prop.tileset && prop.name.empty() && prop.type.empty())
    throw field.error("the object has nothing to be known by")
        .hint(R"(give it a "tileset", a "type" or a "name")");
  return prop;
}

/// It has the first tile unless it names others.
Prop read_placed_prop(const JsonField& field, std::vector<std::string_view> keys, Level& level) {
  Prop prop = read_prop(field, std::move(keys), level);
  if (prop.tiles.empty()) prop.tiles = {0};
  return prop;
}

LegendEntry read_legend_entry(const JsonField& field, Level& level) {
  LegendEntry entry{std::string(field.key()), field.path()};
  if (!field.is_object()) {
    if (field.is_array() || field.is_boolean() || (field.is_number() && !level.ldtk))
      throw field.expected("a terrain's name, an object or null");
    entry.terrain = read_terrain_name(field);
    return entry;
  }
  const std::string_view key = level.ldtk ? "value" : "terrain";
  field.allow_keys({key, "solid", "cost", "road", "river", "object", "properties"});
  if (const auto object = field.find("object")) entry.object = read_placed_prop(*object, {}, level);
  if (!entry.object || field.find(key)) entry.terrain = read_terrain_name(field[key]);
  entry.traits = read_cell_traits(field);
  for (const RoadKind kind : road_kinds) {
    const auto road = field.find(road_name(kind));
    if (road) entry.roads[static_cast<size_t>(kind)] = tileset_position(level.road_tilesets, *road);
  }
  return entry;
}

void read_legend(const JsonField& field, Level& level) {
  const std::vector<JsonField> members = field.members();
  if (members.empty() || members.size() > limits::level_kinds) {
    throw field.error(
        fmt::format("a legend has 1 to {} entries, and this has {}", limits::level_kinds, members.size()));
  }
  for (const JsonField& member : members) level.legend.push_back(read_legend_entry(member, level));
}

int legend_position(const JsonField& field, const std::vector<LegendEntry>& legend) {
  std::vector<std::string_view> keys(legend.size());
  std::ranges::transform(legend, keys.begin(),
                         [](const LegendEntry& entry) { return std::string_view(entry.key); });
  const auto found = std::ranges::find(keys, field.text());
  if (found == keys.end())
    throw field.error(fmt::format("\"{}\" is not in the legend", field.text()))
        .hint(suggest(field.text(), keys));
  return static_cast<int>(found - keys.begin());
}

std::vector<HeightBand> read_height_bands(const JsonField& field, const std::vector<LegendEntry>& legend) {
  std::vector<HeightBand> bands;
  for (const JsonField& item : field.one_or_more()) {
    item.allow_keys({"up-to", "cell"});
    const int up_to = item.integer_or("up-to", 255, 0, 255);
    if (!bands.empty() && up_to <= bands.back().up_to) {
      throw item.error(fmt::format("a band up to {} follows one up to {}", up_to, bands.back().up_to))
          .hint("list the bands from dark to bright");
    }
    bands.push_back({up_to, legend_position(item["cell"], legend)});
  }
  return bands;
}

/// `true`, or the legend's key for the cell.
bool read_generated_mark(const JsonField& field, std::string_view key, const Level& level,
                         std::optional<int>& entry) {
  const std::optional<JsonField> mark = field.find(key);
  if (!mark || mark->is_boolean()) return mark && mark->boolean();
  if (!mark->is_text()) throw mark->expected("true, or a key of the legend");
  entry = legend_position(*mark, level.legend);
  return true;
}

CellSource read_generator(const JsonField& field, Level& level) {
  constexpr std::array usual_scales{12, 14, 16};
  constexpr int least_scale = 8;
  constexpr int least_side = 6;
  const size_t method = field["method"].choice({"caves", "rooms", "noise"});
  CellSource source{.kind = CellSource::Kind::generated};
  Generator& made = source.generator;
  made.method = static_cast<Generator::Method>(method);
  if (made.method == Generator::Method::noise) {
    field.allow_keys({"method", "size", "bands", "island", "scale", "start", "goal"});
    source.bands = read_height_bands(field["bands"], level.legend);
    if (source.bands.back().up_to < 255)
      throw field["bands"].error("the last band must reach 255").hint("leave its \"up-to\" out");
    made.island = field.boolean_or("island", false);
  } else {
    field.allow_keys({"method", "size", "wall", "floor", "scale", "start", "goal"});
    made.wall = legend_position(field["wall"], level.legend);
    made.floor = legend_position(field["floor"], level.legend);
    if (made.wall == made.floor) throw field["floor"].error("it is the wall's key too");
    std::optional<bool>& solid = level.legend[made.wall].traits.solid;
    solid = solid.value_or(true);
  }
  made.size = read_size(field["size"]);
  at_place(field["size"].path(), [&] { limits::check(made.size.area(), limits::map_cells, "cells"); });
  if (made.method != Generator::Method::noise && std::min(made.size.w, made.size.h) < least_side)
    throw field["size"].expected(fmt::format("at least {} cells each way", least_side));
  made.scale = field.integer_or("scale", usual_scales.at(method), least_scale, 1024);
  made.places_start = read_generated_mark(field, "start", level, made.start);
  made.places_goal = read_generated_mark(field, "goal", level, made.goal);
  if (made.places_goal && !made.places_start)
    throw field["goal"]
        .error("there is no start for it to be far from")
        .hint(R"(add "start": true beside it)");
  return source;
}

CellSource read_cell_source(const JsonField& root, Level& level) {
  std::vector<std::string> given;
  for (const char* key : {"rows", "grid", "image", "heights", "generate"}) {
    if (root.find(key)) given.emplace_back(key);
  }
  if (given.size() != 1) {
    throw root
        .error(given.empty() ? "the level has no cells" : "the cells come from " + join(given, " and from "))
        .hint("give one of rows, grid, image, heights and generate");
  }
  const JsonField field = root[given[0]];
  if (given[0] == "generate") return read_generator(field, level);
  if (given[0] == "grid") return {.kind = CellSource::Kind::grid, .path = field.text()};
  if (given[0] == "image") return {.kind = CellSource::Kind::image, .path = field.text()};
  if (given[0] == "heights") {
    field.allow_keys({"image", "bands"});
    return {CellSource::Kind::heights,
            {},
            field["image"].text(),
            read_height_bands(field["bands"], level.legend)};
  }
  CellSource source;
  for (const JsonField& row : field.items()) source.rows.push_back(row.text());
  return source;
}

RoadLine read_road_line(const JsonField& field, RoadKind kind, Level& level) {
  field.allow_keys({"tileset", "through", "route", "solid", "cost", "properties"});
  RoadLine line{kind,
                field.path(),
                tileset_position(level.road_tilesets, field["tileset"]),
                {},
                read_cell_traits(field),
                field.boolean_or("route", false)};
  for (const JsonField& cell : field["through"].items()) line.through.push_back(read_point(cell));
  if (line.through.empty())
    throw field["through"].error("the list is empty").hint("give the cells at the line's ends");
  // A road is there to be walked on, so over water it is a bridge.
  if (kind == RoadKind::road && !line.traits.solid) line.traits.solid = false;
  return line;
}

Scatter read_scatter(const JsonField& field, Level& level) {
  constexpr double farthest = 1024;
  const std::string_view key = level.ldtk && field.find("value") ? "value" : "terrain";
  Scatter scatter{read_prop(
      field,
      {key, "above", "below", "density", "count", "spacing", "from-start", "reachable", "jitter", "seed"},
      level)};
  const auto read_names = [&](std::string_view list_key, std::vector<TerrainName>& names) {
    if (const auto list = field.find(list_key))
      std::ranges::transform(list->one_or_more(), std::back_inserter(names), read_terrain_name);
  };
  read_names(key, scatter.terrains);
  read_names("above", scatter.above);
  read_names("below", scatter.below);
  if (field.find("count").has_value() == field.find("density").has_value())
    throw field.error(R"(give one of "density" and "count")");
  if (const auto count = field.find("count")) scatter.count = count->integer(0, limits::level_objects);
  scatter.density = field.number_or("density", 0, 0, 1);
  scatter.spacing = field.number_or("spacing", 0, 0, farthest);
  scatter.from_start = field.number_or("from-start", 0, 0, farthest);
  scatter.reachable = field.boolean_or("reachable", false);
  if ((scatter.from_start > 0 || scatter.reachable) && !level.start && !level.cells.generator.places_start)
    throw field[scatter.reachable ? "reachable" : "from-start"].error("the level has no start");
  scatter.jitter = field.number_or("jitter", 0, 0, 1);
  scatter.seed = field.integer_or("seed", static_cast<int>(level.seed), 0, INT_MAX);
  return scatter;
}

LevelPlace read_level_place(const JsonField& field) {
  if (!field.is_object()) return field.is_text() ? LevelPlace(field.text()) : LevelPlace(read_point(field));
  field.allow_keys({"type"});
  return field["type"].text();
}

void read_start_and_goals(const JsonField& root, Level& level) {
  const bool generated = level.cells.generator.places_start;
  if (const auto start = root.find("start")) {
    if (generated) throw start->error("the generator places the start too").hint("leave out one of the two");
    level.start = read_level_place(*start);
  }
  for (const JsonField& goal : root.list("goals")) level.goals.push_back(read_level_place(goal));
  if (!level.start && !generated && !level.goals.empty()) {
    throw root["goals"].error("there is nowhere to reach them from").hint("add \"start\": [x, y]");
  }
}

void read_ground(const JsonField& root, Level& level) {
  const std::optional<JsonField> ldtk = root.find("ldtk");
  if (!ldtk) {
    level.terrain = root["terrain"].text();
    level.wang_set = root.text_or("wangset", "");
    for (const JsonField& name : root.list("precedence")) level.precedence.push_back(name.text());
    return;
  }
  for (const char* key : {"terrain", "wangset", "precedence"}) {
    if (root.find(key))
      throw root[key]
          .error(R"(with "ldtk", the project's rules lay the tiles)")
          .hint("leave out one of the two");
  }
  ldtk->allow_keys({"project", "layer", "groups"});
  level.ldtk = {(*ldtk)["project"].text(), (*ldtk)["layer"].text()};
  for (const JsonField& name : ldtk->list("groups")) level.ldtk->groups.push_back(name.text());
}

}  // namespace

Level decode_level(const Json& document, std::optional<int> seed) {
  const JsonField root(document);
  root.allow_document_keys({"projection", "terrain", "wangset", "precedence", "ldtk", "seed", "legend",
                            "rows", "grid", "image", "heights", "generate", "rivers", "roads", "objects",
                            "scatter", "start", "goals", "properties"});
  Level level;
  if (const auto projection = root.find("projection")) {
    level.projection =
        static_cast<ProjectionKind>(projection->choice({"square", "diamond", "staggered", "slide"}));
  }
  read_ground(root, level);
  level.seed = seed.value_or(root.integer_or("seed", 0, 0, INT_MAX));
  read_legend(root["legend"], level);
  level.cells = read_cell_source(root, level);
  read_start_and_goals(root, level);
  for (const RoadKind kind : road_kinds) {
    for (const JsonField& line : root.list(fmt::format("{}s", road_name(kind)))) {
      level.lines.push_back(read_road_line(line, kind, level));
    }
  }
  for (const JsonField& object : root.list("objects"))
    level.objects.push_back({read_placed_prop(object, {"cell"}, level), read_point(object["cell"])});
  for (const JsonField& scatter : root.list("scatter")) level.scatter.push_back(read_scatter(scatter, level));
  level.properties = read_own_properties(root, {tiled_names::projection_property});
  return level;
}

}  // namespace scanloom
