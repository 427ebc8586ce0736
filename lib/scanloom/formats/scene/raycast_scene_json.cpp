#include "scanloom/formats/scene/raycast_scene_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/formats/scene/scene_values.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

constexpr double least_world_length = 0.001;
constexpr double most_degrees = 1e6;

/// The value in RaycastScene::grid of each character.
using WallLegend = std::map<std::string, uint16_t, std::less<>>;

std::vector<std::string_view> wall_symbols_of(std::string_view row) {
  std::vector<std::string_view> symbols;
  while (!row.empty()) {
    size_t length = 1;
    while (length < row.size() && (row[length] & 0xC0) == 0x80) ++length;
    symbols.push_back(row.substr(0, length));
    row.remove_prefix(length);
  }
  return symbols;
}

WallKind read_wall_kind(const JsonField& field, ClipTable& clips) {
  WallKind wall{std::string(field.key())};
  if (field.is_text() && field.text().starts_with('#') && field.text().find('.') == std::string::npos) {
    wall.color = read_color(field);
    return wall;
  }
  if (field.is_object()) {
    field.allow_keys(with_clip_keys({}));
  } else if (!field.is_text()) {
    throw field.expected("an image, a colour, or null for open floor");
  }
  wall.clip = clips.add(field);
  return wall;
}

WallLegend read_wall_legend(const JsonField& field, ClipTable& clips, std::vector<WallKind>& walls) {
  WallLegend legend{{".", 0}, {" ", 0}};
  for (const JsonField& member : field.members()) {
    if (wall_symbols_of(member.key()).size() != 1) throw member.error("a wall's key must be one character");
    if (!member.value().is_null()) walls.push_back(read_wall_kind(member, clips));
    limits::check(std::ssize(walls), UINT16_MAX, "kinds of wall");
    legend[std::string(member.key())] = member.value().is_null() ? 0 : static_cast<uint16_t>(walls.size());
  }
  return legend;
}

Grid<uint16_t> read_wall_grid(const JsonField& field, const WallLegend& legend) {
  const std::vector<JsonField> rows = field.items();
  if (rows.empty() || rows[0].text().empty()) throw field.expected("at least one row of cells");
  const size_t width = wall_symbols_of(rows[0].text()).size();
  limits::check(static_cast<int64_t>(width * rows.size()), limits::map_cells, "cells");
  for (const JsonField& row : rows) {
    const size_t length = wall_symbols_of(row.text()).size();
    if (length != width)
      throw row.error(fmt::format("this row has {} cells, and the first has {}", length, width));
  }
  Grid<uint16_t> grid({static_cast<int>(width), static_cast<int>(rows.size())});
  for (int y = 0; y < grid.height(); ++y) {
    int x = 0;
    for (const std::string_view symbol : wall_symbols_of(rows[y].text())) {
      const auto entry = legend.find(symbol);
      if (entry == legend.end()) {
        throw rows[y]
            .error(fmt::format("\"{}\" at cell ({},{}) is not in \"walls\"", symbol, x, y))
            .hint("give it an image or a colour there, or null for open floor");
      }
      grid[{x++, y}] = entry->second;
    }
  }
  return grid;
}

Pose read_pose(const JsonField& object, std::string_view angle_key) {
  const Motion motion{read_world_point(object["at"]), read_motion(object).velocity};
  return {motion, object.number_or(angle_key, 0, -most_degrees, most_degrees),
          object.number_or("turn", 0, -most_degrees, most_degrees)};
}

std::vector<size_t> read_billboard_views(const JsonField& object, ClipTable& clips) {
  const std::optional<JsonField> views = object.find("views");
  if (!views) return {clips.add(object)};
  std::vector<size_t> positions;
  for (const JsonField& view : views->items(8)) {
    if (view.is_text() && object.find("image")) {
      throw view.error(R"(both this view and "image" name a file)")
          .hint(R"(write {"frame": ...} for a frame of the image)");
    }
    if (!view.is_text()) view.allow_keys(with_clip_keys({}));
    positions.push_back(clips.add(view, object));
  }
  return positions;
}

Billboard read_billboard(const JsonField& object, double cell, ClipTable& clips) {
  object.allow_keys(
      with_clip_keys({"views", "at", "velocity", "facing", "turn", "size", "elevation", "name"}));
  Billboard sprite{read_billboard_views(object, clips), read_pose(object, "facing"), cell, cell};
  if (const std::optional<JsonField> size = object.find("size")) {
    const std::vector<JsonField> sides = size->is_array() ? size->items(2) : std::vector{*size};
    sprite.width = sides.front().number(least_world_length, limits::coordinate);
    sprite.height = sides.back().number(least_world_length, limits::coordinate);
  }
  sprite.elevation = object.number_or("elevation", 0, -limits::coordinate, limits::coordinate);
  sprite.name = object.text_or("name", "");
  return sprite;
}

void read_raycast_colors(const JsonField& root, RaycastScene& scene) {
  if (const auto background = root.find("background")) scene.background = read_color(*background);
  if (const auto floor = root.find("floor")) scene.floor = read_color(*floor);
  if (const auto ceiling = root.find("ceiling")) scene.ceiling = read_color(*ceiling);
  if (const auto palette = root.find("palette")) scene.palette = read_reference(*palette);
  if (const auto shading = root.find("shading")) {
    shading->allow_keys({"sides", "distance"});
    scene.shading = {shading->number_or("sides", 0, 0, 1),
                     shading->number_or("distance", 0, 0, limits::coordinate)};
  }
}

}  // namespace

RaycastScene decode_raycast_scene(const JsonField& root) {
  root.allow_document_keys({"view", "size", "fov", "cell", "rows", "walls", "floor", "ceiling", "background",
                            "palette", "shading", "camera", "sprites"});
  RaycastScene scene;
  ClipTable clips;
  scene.size = read_screen_size(root["size"]);
  if (scene.size.w < 2) throw root["size"].expected("a width of at least 2, for the two edge rays");
  scene.fov = root.number_or("fov", scene.fov, 1, 179);
  scene.cell = root.number_or("cell", scene.cell, least_world_length, limits::coordinate);
  scene.grid = read_wall_grid(root["rows"], read_wall_legend(root["walls"], clips, scene.walls));
  read_raycast_colors(root, scene);
  root["camera"].allow_keys({"at", "angle", "velocity", "turn"});
  scene.camera = read_pose(root["camera"], "angle");
  if (const std::optional<JsonField> sprites = root.find("sprites")) {
    for (const JsonField& sprite : sprites->items())
      scene.sprites.push_back(read_billboard(sprite, scene.cell, clips));
  }
  scene.clips = clips.finish();
  return scene;
}

}  // namespace scanloom
