#pragma once

// What `info` says of each kind of value. schemas/info-result.schema.json lists the keys.

#include "scanloom/base/json.hpp"
#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// The same facts as JSON, and as the phrases of one line.
struct FileFacts {
  Json json = Json::object();
  std::vector<std::string> phrases = {};

  /// An empty phrase is left out of the line.
  void add(std::string key, Json value, std::string phrase = {});
};

void add_sprite_facts(const Sprite& sprite, std::string_view format, FileFacts& facts);
void add_palette_facts(const Palette& palette, std::string_view format, FileFacts& facts);
void add_map_facts(const TileMap& map, std::string_view format, FileFacts& facts);

}  // namespace scanloom
