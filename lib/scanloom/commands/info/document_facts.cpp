#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/json_field.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/commands/info/file_facts.hpp"
#include "scanloom/formats/heightmap/heightmap_json.hpp"
#include "scanloom/formats/map/level_json.hpp"
#include "scanloom/formats/map/terrain_json.hpp"
#include "scanloom/formats/scene/blocks_scene_json.hpp"
#include "scanloom/formats/scene/flat_scene_json.hpp"
#include "scanloom/formats/scene/raycast_scene_json.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

void add_type_facts(std::string_view type, std::string phrase, FileFacts& facts) {
  facts.add("type", type, std::move(phrase));
  facts.add("format", type);
}

void add_size_fact(const std::string& key, Size size, std::string_view unit, FileFacts& facts) {
  facts.add(key, to_json(size), fmt::format("{}x{}{}", size.w, size.h, unit));
}

/// Each name once, and none that is empty.
void add_names_fact(const std::string& key, const std::vector<std::string>& names, FileFacts& facts) {
  std::vector<std::string> kept;
  std::string phrase = key;
  for (const std::string& name : names) {
    if (name.empty() || std::ranges::count(kept, name) > 0) continue;
    kept.push_back(name);
    phrase += " " + Json(name).dump_line();
  }
  facts.add(key, Json::array_of(kept), kept.empty() ? "" : phrase);
}

template <typename Scene>
void add_sprite_scene_facts(const Scene& scene, std::vector<std::string> files, FileFacts& facts) {
  facts.add("sprites", scene.sprites.size(), counted(std::ssize(scene.sprites), "sprite"));
  files.push_back(scene.palette);
  for (const ClipSource& clip : scene.clips) files.insert(files.end(), clip.files.begin(), clip.files.end());
  add_names_fact("reads", files, facts);
}

void add_scene_facts(const JsonField& root, FileFacts& facts) {
  const std::vector<std::string_view> views{"flat", "raycast", "blocks"};
  const std::string_view view = views[root["view"].choice(views)];
  add_type_facts("scene", fmt::format("{} scene", view), facts);
  facts.add("view", view);
  if (view == "flat") {
    const FlatScene scene = decode_flat_scene(root);
    if (scene.size) add_size_fact("size", *scene.size, "", facts);
    add_sprite_scene_facts(scene, {scene.map}, facts);
  } else if (view == "raycast") {
    const RaycastScene scene = decode_raycast_scene(root);
    add_size_fact("size", scene.size, "", facts);
    add_size_fact("cells", scene.grid.size(), " cells", facts);
    add_sprite_scene_facts(scene, {}, facts);
  } else {
    const BlocksScene scene = decode_blocks_scene(root);
    add_size_fact("size", scene.size, "", facts);
    add_names_fact("reads", {scene.heightmap}, facts);
  }
}

void add_level_facts(const Level& level, FileFacts& facts) {
  add_type_facts("level", "level", facts);
  if (const std::vector<std::string>& rows = level.cells.rows; !rows.empty()) {
    const auto starts_character = [](uint8_t byte) { return (byte & 0xC0) != 0x80; };
    const auto columns = static_cast<int>(std::ranges::count_if(rows[0], starts_character));
    add_size_fact("cells", {columns, static_cast<int>(rows.size())}, " cells", facts);
  }
  if (level.cells.kind == CellSource::Kind::generated)
    add_size_fact("cells", level.cells.generator.size, " cells", facts);
  std::vector<std::string> terrains;
  terrains.reserve(level.legend.size());
  for (const LegendEntry& entry : level.legend) terrains.push_back(entry.terrain.value_or(""));
  add_names_fact("terrains", terrains, facts);
  facts.add("objects", level.objects.size(), counted(std::ssize(level.objects), "placed object"));
  facts.add("goals", level.goals.size(), counted(std::ssize(level.goals), "goal"));
  std::vector<std::string> files{level.ldtk ? level.ldtk->project : level.terrain, level.cells.path};
  files.insert(files.end(), level.road_tilesets.begin(), level.road_tilesets.end());
  files.insert(files.end(), level.object_tilesets.begin(), level.object_tilesets.end());
  add_names_fact("reads", files, facts);
}

void add_terrain_facts(const TerrainSet& set, FileFacts& facts) {
  const std::string_view layout = sheet_layout_names()[static_cast<size_t>(set.layout)];
  add_type_facts("terrain", "terrain set", facts);
  facts.add("layout", layout, fmt::format("{} layout", layout));
  add_size_fact("tile", set.tile, " tiles", facts);
  std::vector<std::string> names;
  std::vector<std::string> files{set.base};
  for (const Terrain& terrain : set.terrains) {
    names.push_back(terrain.name);
    files.push_back(terrain.image);
  }
  add_names_fact("terrains", names, facts);
  add_names_fact("reads", files, facts);
}

void add_heightmap_facts(const Json& document, FileFacts& facts) {
  const bool record = !is_heightmap_description(document);
  const HeightmapIdentity identity =
      record ? decode_heightmap_record(document).identity : decode_heightmap_description(document).identity;
  add_type_facts(record ? "record" : "heightmap", record ? "heightmap's record" : "heightmap", facts);
  add_size_fact("size", identity.size, "", facts);
  facts.add("crc", crc_text(identity.crc), "CRC " + crc_text(identity.crc));
}

void add_project_facts(const JsonField& root, FileFacts& facts) {
  add_type_facts("project", "project", facts);
  std::vector<std::string> tools;
  for (const JsonField& step : root["steps"].items()) tools.push_back(step["tool"].text());
  facts.add("steps", tools.size(), counted(std::ssize(tools), "step"));
  add_names_fact("tools", tools, facts);
}

}  // namespace

void add_document_facts(AssetKind kind, const Json& document, FileFacts& facts) {
  if (kind == AssetKind::scene) add_scene_facts(JsonField(document), facts);
  if (kind == AssetKind::level) add_level_facts(decode_level(document), facts);
  if (kind == AssetKind::terrain_set) add_terrain_facts(decode_terrain_set(document), facts);
  if (kind == AssetKind::heightmap) add_heightmap_facts(document, facts);
  if (kind == AssetKind::project) add_project_facts(JsonField(document), facts);
}

}  // namespace scanloom
