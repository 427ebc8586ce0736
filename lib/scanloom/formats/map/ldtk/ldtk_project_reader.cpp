// A project's definitions, and the places of its levels.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

constexpr std::array<int64_t, 2> newest_ldtk{1, 5};
/// Between the levels of a linear world, and between worlds.
constexpr int ldtk_level_gap = 48;

void warn_of_newer_ldtk(const std::string& version, Diagnostics& warnings) {
  std::array<int64_t, 2> parts{};
  const std::vector<std::string_view> words = split(version, '.');
  for (size_t i = 0; i < std::min(words.size(), parts.size()); ++i)
    parts.at(i) = parse_integer(words[i]).value_or(0);
  if (parts <= newest_ldtk) return;
  warnings.warn(fmt::format(
      "jsonVersion {} is newer than {}.{}, which this Scanloom knows; what is new in it is passed over",
      version, newest_ldtk[0], newest_ldtk[1]));
}

LdtkTileset read_ldtk_tileset(const JsonField& record) {
  LdtkTileset read{record["uid"].integer(INT32_MIN, INT32_MAX),
                   record["identifier"].text(),
                   read_ldtk_text(record, "relPath"),
                   {record.integer_or("pxWid", 0, 0, limits::image_side),
                    record.integer_or("pxHei", 0, 0, limits::image_side)},
                   record["tileGridSize"].integer(1, limits::tile_side),
                   record.integer_or("spacing", 0, 0, limits::tile_side),
                   record.integer_or("padding", 0, 0, limits::tile_side)};
  at_place(record.path(),
           [&] { limits::check(read.cells().area(), limits::tileset_tiles, "tiles in a tileset"); });
  if (const auto cache = record.given("cachedPixelData")) read.opaque = read_ldtk_text(*cache, "opaqueTiles");
  if (std::ssize(read.opaque) != read.cells().area()) read.opaque.clear();
  std::map<int, Properties> described;
  for (const JsonField& data : record.list("customData"))
    described[data["tileId"].integer(0, INT32_MAX)].push_back({"data", data["data"].text()});
  for (const JsonField& tag : record.list("enumTags")) {
    for (const JsonField& id : tag.list("tileIds"))
      described[id.integer(0, INT32_MAX)].push_back({tag["enumValueId"].text(), true});
  }
  for (auto& [id, properties] : described) {
    if (id < read.cells().area()) read.tiles.push_back({.id = id, .properties = std::move(properties)});
  }
  return read;
}

RealPoint read_ldtk_shares(const JsonField& record, const std::string& key, double least) {
  return {record.number_or(key + "X", 0, least, 1), record.number_or(key + "Y", 0, least, 1)};
}

std::vector<int> read_ldtk_ids(const JsonField& list) {
  std::vector<int> ids;
  for (const JsonField& id : list.items()) ids.push_back(id.integer(INT32_MIN, INT32_MAX));
  return ids;
}

/// Before 1.5 a rule had `tileIds`: one stamp, or single tiles to choose from.
std::vector<std::vector<int>> read_rule_choices(const JsonField& record, bool stamp) {
  std::vector<std::vector<int>> choices;
  if (const auto old = record.given("tileIds")) {
    if (stamp) return {read_ldtk_ids(*old)};
    for (const int id : read_ldtk_ids(*old)) choices.push_back({id});
    return choices;
  }
  for (const JsonField& ids : record.list("tileRectsIds")) choices.push_back(read_ldtk_ids(ids));
  return choices;
}

LdtkRule read_ldtk_rule(const JsonField& record) {
  constexpr int largest_pattern = 9;
  constexpr int most_octaves = 16;
  constexpr int far = limits::image_side;
  LdtkRule rule{record["uid"].integer(INT32_MIN, INT32_MAX), record["size"].integer(1, largest_pattern)};
  if (rule.size % 2 == 0) throw record["size"].expected("an odd number");
  for (const JsonField& cell : record["pattern"].items(static_cast<size_t>(rule.size) * rule.size))
    rule.pattern.push_back(cell.integer(-INT32_MAX, INT32_MAX));
  rule.outside = read_ldtk_number(record, "outOfBoundsValue");
  rule.stamp = record.given("tileMode") && record["tileMode"].choice({"Single", "Stamp"}) == 1;
  rule.choices = read_rule_choices(record, rule.stamp);
  rule.pivot = read_ldtk_shares(record, "pivot", 0);
  rule.chance = record.number_or("chance", 1, 0, 1);
  rule.alpha = record.number_or("alpha", 1, 0, 1);
  rule.break_on_match = record.boolean_or("breakOnMatch", false);
  rule.flip_x = record.boolean_or("flipX", false);
  rule.flip_y = record.boolean_or("flipY", false);
  rule.modulo = read_ldtk_pair(record, "?Modulo", 1, 1, far);
  rule.modulo_offset = read_ldtk_pair(record, "?Offset", 0, -far, far);
  if (const auto checker = record.given("checker"))
    rule.checker = static_cast<LdtkRule::Checker>(checker->choice({"None", "Horizontal", "Vertical"}));
  rule.shift = read_ldtk_pair(record, "tile?Offset", 0, -far, far);
  rule.least_jitter = read_ldtk_pair(record, "tileRandom?Min", 0, -far, far);
  rule.most_jitter = read_ldtk_pair(record, "tileRandom?Max", 0, -far, far);
  if (record.boolean_or("perlinActive", false)) {
    rule.noise = {record["perlinSeed"].integer(INT32_MIN, INT32_MAX),
                  record.number_or("perlinScale", 0.2, 0, 1000),
                  record.integer_or("perlinOctaves", 2, 0, most_octaves)};
  }
  return rule;
}

LdtkRuleGroup read_ldtk_rule_group(const JsonField& record) {
  LdtkRuleGroup group{record["uid"].integer(INT32_MIN, INT32_MAX), read_ldtk_text(record, "name"),
                      record.boolean_or("active", true), record.boolean_or("isOptional", false)};
  for (const JsonField& biome : record.list("requiredBiomeValues")) group.biomes.push_back(biome.text());
  group.needs_all_biomes = record.integer_or("biomeRequirementMode", 0, 0, 1) == 1;
  for (const JsonField& rule : record.list("rules")) {
    if (rule.boolean_or("active", true)) group.rules.push_back(read_ldtk_rule(rule));
  }
  return group;
}

LdtkLayerDef read_ldtk_layer_def(const JsonField& record) {
  LdtkLayerDef def{record["uid"].integer(INT32_MIN, INT32_MAX),
                   record["identifier"].text(),
                   static_cast<LdtkLayerKind>(record[record.find("__type") ? "__type" : "type"].choice(
                       {"IntGrid", "Entities", "Tiles", "AutoLayer"})),
                   record["gridSize"].integer(1, limits::tile_side),
                   read_ldtk_pair(record, "pxOffset?", 0, -limits::image_side, limits::image_side),
                   record.number_or("displayOpacity", 1, 0, 1),
                   read_ldtk_shares(record, "parallaxFactor", -1),
                   read_ldtk_shares(record, "tilePivot", 0)};
  for (const JsonField& value : record.list("intGridValues")) {
    def.values.push_back({value.integer_or("value", static_cast<int>(def.values.size()) + 1, 0, INT32_MAX),
                          read_ldtk_text(value, "identifier"), read_color(value["color"]),
                          read_ldtk_number(value, "groupUid").value_or(0)});
  }
  at_place(fmt::format("layer \"{}\"", def.name), [&] {
    for (const JsonField& group : record.list("autoRuleGroups"))
      def.rule_groups.push_back(read_ldtk_rule_group(group));
  });
  def.tileset =
      read_ldtk_number(record, record.given("tilesetDefUid") ? "tilesetDefUid" : "autoTilesetDefUid");
  def.source = read_ldtk_number(record, "autoSourceLayerDefUid");
  def.killed_by = read_ldtk_number(record, "autoTilesKilledByOtherLayerUid");
  def.biome_field = read_ldtk_number(record, "biomeFieldUid");
  return def;
}

void check_world_extent(int64_t pixels) {
  limits::check(pixels, limits::coordinate, "pixels from the world's origin");
}

/// Adds the levels of a world, or of a project that has no worlds, below those that are there.
void read_ldtk_world(const JsonField& record, const std::string& name, std::vector<LdtkLevel>& levels,
                     Rect& bounds) {
  const size_t layout =
      record.given("worldLayout")
          ? record["worldLayout"].choice({"Free", "GridVania", "LinearHorizontal", "LinearVertical"})
          : 0;
  const size_t first = levels.size();
  Rect own;
  Point next;
  for (const JsonField& level : record.list("levels")) {
    const Size size{level["pxWid"].integer(1, limits::image_side),
                    level["pxHei"].integer(1, limits::image_side)};
    const Point at =
        layout < 2 ? read_ldtk_pair(level, "world?", 0, -limits::coordinate, limits::coordinate) : next;
    if (layout >= 2)
      next = next + (layout == 2 ? Point{size.w + ldtk_level_gap, 0} : Point{0, size.h + ldtk_level_gap});
    check_world_extent(next.x + next.y);
    levels.push_back({level["identifier"].text(), name, Rect::at(at, size),
                      read_ldtk_number(level, "worldDepth").value_or(0),
                      read_ldtk_text(level, "externalRelPath")});
    own = unite(own, levels.back().area);
  }
  limits::check(std::ssize(levels), limits::world_maps, "levels");
  const Point shift =
      bounds.empty() ? Point{} : Point{bounds.x, bounds.bottom() + ldtk_level_gap} - own.corner();
  for (LdtkLevel& level : std::span(levels).subspan(first)) level.area = level.area.moved(shift);
  bounds = unite(bounds, own.moved(shift));
  check_world_extent(bounds.bottom() / 2);
}

}  // namespace

bool is_ldtk_document(const Json& document) {
  return (document.find("jsonVersion") != nullptr && document.find("defs") != nullptr) ||
         document.find("layerInstances") != nullptr;
}

LdtkProject decode_ldtk_project(const Json& document, Diagnostics& warnings) {
  if (document.find("layerInstances") != nullptr) {
    throw Error("this is one level of an LDtk project, and its tilesets are the project's")
        .hint("give the .ldtk file, with --level for this level alone");
  }
  const JsonField root(document);
  LdtkProject project{root["jsonVersion"].text()};
  warn_of_newer_ldtk(project.version, warnings);
  if (const auto color = root.given("defaultLevelBgColor")) project.level_color = read_color(*color);
  int64_t next_gid = 1;
  for (const JsonField& record : root["defs"].list("tilesets")) {
    LdtkTileset& tileset = project.tilesets.emplace_back(read_ldtk_tileset(record));
    tileset.first_gid = static_cast<Gid>(next_gid);
    limits::check(next_gid += tileset.path.empty() ? 0 : tileset.cells().area(), gid_id_mask / 2, "tile ids");
  }
  for (const JsonField& record : root["defs"].list("layers"))
    project.layers.push_back(read_ldtk_layer_def(record));
  project.level_fields = read_ldtk_field_defs(root["defs"].list("levelFields"), root["defs"]);
  const std::vector<JsonField> worlds = root.list("worlds");
  Rect bounds;
  read_ldtk_world(root, "", project.levels, bounds);
  for (const JsonField& world : worlds)
    read_ldtk_world(world, worlds.size() > 1 ? world["identifier"].text() : "", project.levels, bounds);
  return project;
}

std::vector<Json*> ldtk_level_records(Json& document) {
  std::vector<Json*> records;
  const auto add_levels = [&](Json& world) {
    if (Json* const levels = world.find("levels")) {
      for (Json& level : levels->items()) records.push_back(&level);
    }
  };
  add_levels(document);
  if (Json* const worlds = document.find("worlds")) std::ranges::for_each(worlds->items(), add_levels);
  return records;
}

std::vector<LdtkFieldDef> read_ldtk_field_defs(const std::vector<JsonField>& records, const JsonField& defs) {
  constexpr double far = std::numeric_limits<double>::max();
  std::vector<LdtkFieldDef> fields;
  for (const JsonField& record : records) {
    LdtkFieldDef& field = fields.emplace_back(
        LdtkFieldDef{record["uid"].integer(INT32_MIN, INT32_MAX), record["identifier"].text(),
                     read_ldtk_text(record, "__type"), record.boolean_or("isArray", false)});
    if (const auto item = ldtk_item_type(field.type)) field.type = std::string(*item);
    if (const auto least = record.given("min")) field.least = least->number(-far, far);
    if (const auto most = record.given("max")) field.most = most->number(-far, far);
    for (const JsonField& value : ldtk_enum_values(defs, field.type))
      field.choices.push_back(value["id"].text());
  }
  return fields;
}

std::optional<std::string_view> ldtk_item_type(std::string_view type) {
  constexpr std::string_view start = "Array<";
  if (!type.starts_with(start) || !type.ends_with('>')) return std::nullopt;
  return type.substr(start.size(), type.size() - start.size() - 1);
}

std::vector<JsonField> ldtk_enum_values(const JsonField& defs, std::string_view type) {
  for (const auto& [key, start] : {std::pair{"enums", "LocalEnum."}, {"externalEnums", "ExternEnum."}}) {
    if (!type.starts_with(start)) continue;
    for (const JsonField& own : defs.list(key)) {
      if (type == start + own["identifier"].text()) return own.list("values");
    }
  }
  return {};
}

std::optional<int> read_ldtk_number(const JsonField& record, std::string_view key) {
  const std::optional<JsonField> field = record.given(key);
  return field ? std::optional(field->integer(INT32_MIN, INT32_MAX)) : std::nullopt;
}

std::string read_ldtk_text(const JsonField& record, std::string_view key) {
  const std::optional<JsonField> field = record.given(key);
  return field ? field->text() : "";
}

Point read_ldtk_pair(const JsonField& record, std::string key, int fallback, int least, int most) {
  const size_t axis = key.find('?');
  key[axis] = axis == 0 ? 'x' : 'X';
  const int x = record.integer_or(key, fallback, least, most);
  ++key[axis];
  return {x, record.integer_or(key, fallback, least, most)};
}

}  // namespace scanloom
