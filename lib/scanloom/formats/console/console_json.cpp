#include "scanloom/formats/console/console_json.hpp"

#include "scanloom/base/json_field.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/model/json_values.hpp"
#include "scanloom/model/scene/clip.hpp"

namespace scanloom {
namespace {

constexpr std::array<std::pair<std::string_view, std::string ConsoleDocument::*>, 5> console_file_keys{
    {{"tiles", &ConsoleDocument::tiles_file},
     {"palettes", &ConsoleDocument::palettes_file},
     {"map", &ConsoleDocument::map_file},
     {"attributes", &ConsoleDocument::attributes_file},
     {"sprites", &ConsoleDocument::sprites_file}}};

Json metasprite_json(const ConsoleTarget& target, const Metasprite& frame, int offset) {
  Json pieces = Json::array();
  for (const SpritePiece& piece : frame.pieces) {
    pieces.push(Json::object({{"x", piece.at.x},
                              {"y", piece.at.y},
                              {"tile", piece.entry.tile + target.tile_base},
                              {"palette", piece.entry.palette + target.palette_base},
                              {"flip_x", piece.entry.flip_x},
                              {"flip_y", piece.entry.flip_y}}));
  }
  Json json = Json::object();
  if (!frame.name.empty()) json.add("name", frame.name);
  json.add("offset", offset);
  json.add("duration", frame.duration);
  json.add("box", to_json(frame.box));
  json.add("pieces", std::move(pieces));
  return json;
}

void read_metasprites(const JsonField& root, ConsoleDocument& document) {
  for (const JsonField& frame : root["frames"].items()) {
    frame.allow_keys({"name", "offset", "duration", "box", "pieces"});
    document.frames.push_back({{},
                               read_rect(frame["box"]),
                               frame.integer_or("duration", 0, 0, longest_frame_duration),
                               frame.text_or("name", "")});
  }
  if (document.frames.empty()) throw root["frames"].expected("at least one frame");
  limits::check(std::ssize(document.frames), limits::frames, "frames");
  for (const JsonField& animation : root["animations"].items()) {
    animation.allow_keys({"name", "frames"});
    Tag& tag = document.tags.emplace_back(Tag{animation["name"].text(), {}});
    for (const JsonField& frame : animation["frames"].one_or_more())
      tag.frames.push_back(frame.integer(0, static_cast<int>(document.frames.size()) - 1));
  }
}

}  // namespace

bool is_console_document(const Json& document) {
  return document.find("system") != nullptr && document.find("files") != nullptr;
}

Json encode_console_document(const ConsoleDocument& document, const TileBank& bank,
                             const std::vector<int>& offsets) {
  const ConsoleTarget& target = document.target;
  Json files = Json::object();
  for (const auto& [key, member] : console_file_keys) {
    if (!(document.*member).empty()) files.add(std::string(key), document.*member);
  }
  Json json = Json::object({{"version", 1},
                            {"system", target.system->name},
                            {"bpp", target.depth.bpp},
                            {"files", std::move(files)},
                            {"tiles", bank.tile_count(target)},
                            {"palettes", bank.palettes.size()},
                            {"tile_base", target.tile_base},
                            {"palette_base", target.palette_base},
                            {"transparent", document.transparent}});
  if (!target.master.empty()) {
    Json master = Json::array();
    for (const Rgba color : target.master) master.push(to_json(color));
    json.add("master", std::move(master));
  }
  if (!target.sprite) {
    json.add("cells", to_json(document.cells));
    json.add("screenblocks", target.screenblocks);
    return json;
  }
  Json frames = Json::array();
  for (size_t i = 0; i < document.frames.size(); ++i)
    frames.push(metasprite_json(target, document.frames[i], offsets[i]));
  Json animations = Json::array();
  for (const Tag& tag : document.tags)
    animations.push(Json::object({{"name", tag.name}, {"frames", Json::array_of(tag.frames)}}));
  json.add("sprite", to_json(*target.sprite));
  json.add("frames", std::move(frames));
  json.add("animations", std::move(animations));
  return json;
}

ConsoleDocument decode_console_document(const Json& document) {
  const JsonField root(document);
  root.allow_document_keys({"system", "bpp", "files", "tiles", "palettes", "tile_base", "palette_base",
                            "transparent", "master", "cells", "screenblocks", "sprite", "frames",
                            "animations"});
  ConsoleDocument read{{.system = &console_systems()[root["system"].choice(console_system_names())],
                        .tile_base = root.integer_or("tile_base", 0, 0, limits::tileset_tiles),
                        .palette_base = root.integer_or("palette_base", 0, 0, limits::palette_colors),
                        .screenblocks = root.boolean_or("screenblocks", false)},
                       root.boolean_or("transparent", false)};
  if (const auto sprite = root.find("sprite")) read.target.sprite = read_size(*sprite);
  read.target.settle(root["bpp"].integer(1, 8));
  if (const auto master = root.find("master")) {
    for (const JsonField& color : master->items(nes_table_colors))
      read.target.master.push_back(read_color(color).with_alpha(255));
  }
  if (const auto tiles = root.find("tiles")) read.tiles = tiles->integer(0, INT32_MAX);
  if (const auto palettes = root.find("palettes")) read.palettes = palettes->integer(0, INT32_MAX);
  const JsonField files = root["files"];
  files.allow_keys({"tiles", "palettes", "map", "attributes", "sprites"});
  read.tiles_file = files["tiles"].text();
  read.palettes_file = files["palettes"].text();
  if (read.target.sprite) {
    read.sprites_file = files["sprites"].text();
    read_metasprites(root, read);
    return read;
  }
  read.map_file = files["map"].text();
  read.attributes_file = files.text_or("attributes", "");
  read.cells = read_size(root["cells"]);
  limits::check_image_size(int64_t{read.cells.w} * console_tile_side,
                           int64_t{read.cells.h} * console_tile_side);
  return read;
}

}  // namespace scanloom
