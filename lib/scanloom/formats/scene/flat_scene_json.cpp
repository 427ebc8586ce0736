#include "scanloom/formats/scene/flat_scene_json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/scene/scene_values.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

void read_flat_sprite_place(const JsonField& object, bool has_map, FlatSprite& sprite) {
  sprite.motion = read_motion(object);
  if (const auto space = object.find("space")) {
    sprite.space = static_cast<SpriteSpace>(space->choice({"world", "view", "screen"}));
  }
  if (const auto cell = object.find("cell")) {
    if (!has_map) throw cell->error(R"(a cell needs a "map")").hint(R"(place the sprite with "at")");
    if (sprite.space != SpriteSpace::world) throw cell->error("a cell is in world space");
    sprite.cell = read_point(*cell);
  }
  if (const auto anchor = object.find("anchor")) {
    if (anchor->is_text()) {
      sprite.anchor = static_cast<FlatSprite::NamedAnchor>(anchor->choice({"center", "bottom"}));
    } else {
      sprite.anchor = read_point(*anchor);
    }
  }
}

FlatSprite read_flat_sprite(const JsonField& object, bool has_map, ClipTable& clips) {
  object.allow_keys(
      with_clip_keys({"at", "cell", "velocity", "space", "anchor", "flip", "opacity", "blend", "name"}));
  FlatSprite sprite;
  sprite.clip = clips.add(object);
  read_flat_sprite_place(object, has_map, sprite);
  if (const auto flip = object.find("flip")) {
    const size_t axes = flip->choice({"none", "h", "v", "hv"});
    sprite.flip_h = (axes & 1) != 0;
    sprite.flip_v = (axes & 2) != 0;
  }
  sprite.opacity = static_cast<uint8_t>(object.number_or("opacity", 1, 0, 1) * 255);
  if (const auto blend = object.find("blend")) {
    sprite.blend = static_cast<Blend>(blend->choice({"alpha", "copy", "and", "or", "xor"}));
    if (sprite.blend != Blend::alpha && sprite.opacity != 255) {
      throw blend->error("a raster operation has no opacity")
          .hint(R"(remove "opacity", or blend with "alpha")");
    }
  }
  sprite.name = object.text_or("name", "");
  return sprite;
}

size_t read_followed_sprite(const JsonField& field, const std::vector<FlatSprite>& sprites) {
  if (sprites.empty()) throw field.error("there is no sprite to follow");
  if (!field.is_text()) return field.integer(0, static_cast<int>(sprites.size()) - 1);
  std::vector<std::string_view> names;
  for (const FlatSprite& sprite : sprites) {
    if (!sprite.name.empty()) names.emplace_back(sprite.name);
  }
  const auto count = std::ranges::count(names, field.text());
  if (count > 1) throw field.error(fmt::format("{} sprites are named \"{}\"", count, field.text()));
  if (count == 0) {
    throw field.error(fmt::format("no sprite is named \"{}\"", field.text()))
        .hint(names.empty() ? R"(give one a "name")" : suggest(field.text(), names));
  }
  return std::ranges::find(sprites, field.text(), &FlatSprite::name) - sprites.begin();
}

FlatCamera read_flat_camera(const JsonField& field, const FlatScene& scene) {
  if (!field.is_object()) return {{read_world_point(field)}};
  field.allow_keys({"at", "velocity", "follow", "clamp", "viewport"});
  FlatCamera camera{read_motion(field)};
  if (const auto follow = field.find("follow")) {
    camera.follow = read_followed_sprite(*follow, scene.sprites);
    if (scene.sprites[*camera.follow].space != SpriteSpace::world) {
      throw follow->error("the camera can only follow a sprite in world space");
    }
  }
  camera.clamp = field.boolean_or("clamp", false);
  if (camera.clamp && scene.map.empty()) throw field["clamp"].error(R"(there is no "map" to stay inside)");
  if (const auto viewport = field.find("viewport")) camera.viewport = read_rect(*viewport);
  return camera;
}

FlatTexture read_flat_texture(const JsonField& field, ClipTable& clips) {
  if (field.is_text()) return {clips.add(field)};
  field.allow_keys(with_clip_keys({"at", "velocity", "parallax"}));
  return {clips.add(field), read_motion(field), field.number_or("parallax", 1, -16, 16)};
}

std::vector<PaletteCycle> read_palette_cycles(const JsonField& field) {
  std::vector<PaletteCycle> cycles;
  for (const JsonField& object : field.items()) {
    object.allow_keys({"range", "duration", "reverse"});
    const std::vector<JsonField> range = object["range"].items(2);
    const int first = range[0].integer(0, limits::palette_colors - 2);
    const int last = range[1].integer(first + 1, limits::palette_colors - 1);
    for (const PaletteCycle& other : cycles) {
      if (first > other.last || last < other.first) continue;
      throw object["range"].error(
          fmt::format("this overlaps the cycle of {} to {}", other.first, other.last));
    }
    cycles.push_back({first, last,
                      object.integer_or("duration", default_frame_duration, 1, longest_frame_duration),
                      object.boolean_or("reverse", false)});
  }
  return cycles;
}

}  // namespace

FlatScene decode_flat_scene(const JsonField& root) {
  root.allow_document_keys(
      {"view", "size", "background", "texture", "map", "level", "palette", "camera", "sprites", "cycles"});
  FlatScene scene;
  ClipTable clips;
  if (const auto map = root.find("map")) scene.map = read_reference(*map);
  scene.level = root.text_or("level", "");
  if (scene.map.empty() && root.find("level"))
    throw root["level"].error(R"(there is no "map" to choose it from)");
  if (scene.map.empty() || root.find("size")) scene.size = read_screen_size(root["size"]);
  if (const auto palette = root.find("palette")) scene.palette = read_reference(*palette);
  if (const auto background = root.find("background")) {
    if (background->is_number()) {
      scene.background = background->integer(0, limits::palette_colors - 1);
    } else {
      scene.background = read_color(*background);
    }
  }
  if (const auto texture = root.find("texture")) scene.texture = read_flat_texture(*texture, clips);
  if (const auto sprites = root.find("sprites")) {
    for (const JsonField& sprite : sprites->items()) {
      scene.sprites.push_back(read_flat_sprite(sprite, !scene.map.empty(), clips));
    }
  }
  if (const auto camera = root.find("camera")) scene.camera = read_flat_camera(*camera, scene);
  if (const auto cycles = root.find("cycles")) scene.cycles = read_palette_cycles(*cycles);
  scene.clips = clips.finish();
  return scene;
}

}  // namespace scanloom
