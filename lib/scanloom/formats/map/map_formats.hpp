#pragma once

// The table of map formats: the one way in to every reader and writer of tile maps.

#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/byte_io.hpp"
#include "scanloom/base/diagnostics.hpp"
#include "scanloom/base/json.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// How a tile layer's cells are stored: as numbers that any engine reads, or in base64 after zlib.
enum class LayerData { array, zlib };

struct MapWriteOptions {
  /// By default, what suits the format.
  std::optional<LayerData> layer_data = {};
};

struct MapFormat {
  /// What one file holds. `load/worlds.hpp` reads those that hold several maps, whose rows have no functions
  /// but `holds_map`.
  enum class Family : uint8_t { map, tiled_world, ldtk };

  /// A file's bytes and, when they are JSON, their value.
  struct Content {
    ByteView bytes;
    const Json* json = nullptr;
  };

  /// As `info` gives it.
  std::string_view name;
  std::string_view extension;
  Family family = Family::map;
  /// Whether the content means to be such a map, sound or not.
  bool (*holds_map)(Content) = nullptr;
  /// The files that the map refers to are left as paths.
  TileMap (*decode)(Content, Diagnostics&) = nullptr;
  void (*encode)(const TileMap&, const MapWriteOptions&, const ByteSink&) = nullptr;

  /// All that a map or tileset says but its cells, so that a comparison misses nothing that TileMap leaves
  /// out.
  Json (*outline)(ByteView) = nullptr;

  // For a format that keeps tilesets in files of their own.
  std::string_view tileset_extension = {};
  bool (*holds_tileset)(Content) = nullptr;
  Tileset (*decode_tileset)(ByteView) = nullptr;
  std::string (*encode_tileset)(const Tileset&) = nullptr;
};

/// The first is the one that is written when no extension says otherwise.
const std::vector<MapFormat>& map_formats();
/// By a map's extension, or by a tileset's; null for any other.
const MapFormat* map_format_for(std::string_view extension);
const MapFormat* tileset_format_for(std::string_view extension);

}  // namespace scanloom
