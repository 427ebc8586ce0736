#include "scanloom/formats/map/level_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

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

/// `reserved` are the names that the owner has keys of its own for.
Properties read_own_properties(const JsonField& owner, const std::vector<std::string_view>& reserved) {
  Properties properties;
  const auto field = owner.find("properties");
  if (!field) return properties;
  for (const JsonField& member : field->members()) {
    if (!member.is_text() && !member.is_number() && !member.is_boolean()) {
      throw member.expected("text, a number, true or false");
    }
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

LegendEntry read_legend_entry(const JsonField& field, Level& level) {
  LegendEntry entry{std::string(field.key()), field.path()};
  if (field.is_text()) {
    entry.terrain = field.text();
    return entry;
  }
  if (!field.is_object()) throw field.expected("a terrain's name or an object");
  field.allow_keys({"terrain", "solid", "cost", "road", "river", "properties"});
  entry.terrain = field["terrain"].text();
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

std::vector<HeightBand> read_height_bands(const JsonField& field, const std::vector<LegendEntry>& legend) {
  std::vector<std::string_view> keys(legend.size());
  std::ranges::transform(legend, keys.begin(),
                         [](const LegendEntry& entry) { return std::string_view(entry.key); });
  std::vector<HeightBand> bands;
  for (const JsonField& item : field.one_or_more()) {
    item.allow_keys({"up-to", "cell"});
    const int up_to = item.integer_or("up-to", 255, 0, 255);
    if (!bands.empty() && up_to <= bands.back().up_to) {
      throw item.error(fmt::format("a band up to {} follows one up to {}", up_to, bands.back().up_to))
          .hint("list the bands from dark to bright");
    }
    const std::string& cell = item["cell"].text();
    const auto entry = std::ranges::find(keys, cell) - keys.begin();
    if (entry == std::ssize(keys)) {
      throw item["cell"].error(fmt::format("\"{}\" is not in the legend", cell)).hint(suggest(cell, keys));
    }
    bands.push_back({up_to, static_cast<int>(entry)});
  }
  return bands;
}

CellSource read_cell_source(const JsonField& root, const std::vector<LegendEntry>& legend) {
  std::vector<std::string> given;
  for (const char* key : {"rows", "grid", "image", "heights"}) {
    if (root.find(key)) given.emplace_back(key);
  }
  if (given.size() != 1) {
    throw root
        .error(given.empty() ? "the level has no cells" : "the cells come from " + join(given, " and from "))
        .hint("give one of rows, grid, image and heights");
  }
  const JsonField field = root[given[0]];
  if (given[0] == "grid") return {.kind = CellSource::Kind::grid, .path = field.text()};
  if (given[0] == "image") return {.kind = CellSource::Kind::image, .path = field.text()};
  if (given[0] == "heights") {
    field.allow_keys({"image", "bands"});
    return {CellSource::Kind::heights, {}, field["image"].text(), read_height_bands(field["bands"], legend)};
  }
  CellSource source;
  for (const JsonField& row : field.items()) source.rows.push_back(row.text());
  return source;
}

RoadLine read_road_line(const JsonField& field, RoadKind kind, Level& level) {
  field.allow_keys({"tileset", "through", "solid", "cost", "properties"});
  RoadLine line{kind,
                field.path(),
                tileset_position(level.road_tilesets, field["tileset"]),
                {},
                read_cell_traits(field)};
  for (const JsonField& cell : field["through"].items()) line.through.push_back(read_point(cell));
  if (line.through.empty())
    throw field["through"].error("the list is empty").hint("give the cells at the line's ends");
  // A road is there to be walked on, so over water it is a bridge.
  if (kind == RoadKind::road && !line.traits.solid) line.traits.solid = false;
  return line;
}

Prop read_prop(const JsonField& field, Level& level) {
  return {field.path(),
          tileset_position(level.object_tilesets, field["tileset"]),
          field.text_or("name", ""),
          field.text_or("type", ""),
          field.boolean_or("solid", false),
          read_own_properties(field, {"solid"})};
}

LevelObject read_level_object(const JsonField& field, Level& level) {
  field.allow_keys({"tileset", "tile", "cell", "name", "type", "solid", "properties"});
  return {read_prop(field, level), field.integer_or("tile", 0, 0, limits::tileset_tiles),
          read_point(field["cell"])};
}

Scatter read_scatter(const JsonField& field, Level& level) {
  field.allow_keys(
      {"tileset", "tile", "terrain", "density", "jitter", "seed", "name", "type", "solid", "properties"});
  Scatter scatter{read_prop(field, level)};
  if (const auto tiles = field.find("tile")) {
    for (const JsonField& tile : tiles->one_or_more())
      scatter.tiles.push_back(tile.integer(0, limits::tileset_tiles));
  }
  for (const JsonField& terrain : field["terrain"].one_or_more()) scatter.terrains.push_back(terrain.text());
  scatter.density = field["density"].number(0, 1);
  scatter.jitter = field.number_or("jitter", 0, 0, 1);
  scatter.seed = field.integer_or("seed", static_cast<int>(level.seed), 0, INT_MAX);
  return scatter;
}

void read_start_and_goals(const JsonField& root, Level& level) {
  if (const auto start = root.find("start")) level.start = read_point(*start);
  for (const JsonField& goal : root.list("goals")) level.goals.push_back(read_point(goal));
  if (!level.start && !level.goals.empty()) {
    throw root["goals"].error("there is nowhere to reach them from").hint("add \"start\": [x, y]");
  }
}

}  // namespace

Level decode_level(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys({"projection", "terrain", "seed", "legend", "rows", "grid", "image", "heights",
                            "rivers", "roads", "objects", "scatter", "start", "goals", "properties"});
  Level level;
  if (const auto projection = root.find("projection")) {
    level.projection =
        static_cast<ProjectionKind>(projection->choice({"square", "diamond", "staggered", "slide"}));
  }
  level.terrain = root["terrain"].text();
  level.seed = root.integer_or("seed", 0, 0, INT_MAX);
  read_legend(root["legend"], level);
  level.cells = read_cell_source(root, level.legend);
  for (const RoadKind kind : road_kinds) {
    for (const JsonField& line : root.list(fmt::format("{}s", road_name(kind)))) {
      level.lines.push_back(read_road_line(line, kind, level));
    }
  }
  for (const JsonField& object : root.list("objects"))
    level.objects.push_back(read_level_object(object, level));
  for (const JsonField& scatter : root.list("scatter")) level.scatter.push_back(read_scatter(scatter, level));
  read_start_and_goals(root, level);
  level.properties = read_own_properties(root, {tiled_names::projection_property});
  return level;
}

}  // namespace scanloom
