#pragma once

// Which tile a global id stands for, and where a map uses it.

#include <functional>
#include <string>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// How messages name them: `layer "ground"` and `cell (3,4)`.
std::string layer_name(const Layer& layer);
std::string cell_name(Point cell);

struct MapTile {
  /// Null when the id is below every tileset's first.
  const MapTileset* owner = nullptr;
  /// Within the tileset, which may not have it.
  int id = 0;
};

/// The flags of `gid` do not matter.
MapTile tile_of(const TileMap& map, Gid gid);

/// Whether the tileset has a picture for that id.
bool has_tile(const Tileset& tileset, int id);

/// A cell or an object that shows a tile.
struct TileUse {
  Gid gid = 0;
  /// Such as `layer "ground", cell (3,4)`.
  std::string place;
};

/// The first use, from the bottom layer up, of an id (without flags, and not 0) that `wanted` accepts.
std::optional<TileUse> find_tile_use(const TileMap& map, const std::function<bool(Gid)>& wanted);

/// Why a tile's own picture cannot be drawn, if so.
std::optional<Error> picture_fault(const Tileset& tileset, int id);
/// The same, or why its animation cannot be played.
std::optional<Error> tile_fault(const Tileset& tileset, int id);

/// Throws at the first cell or object whose tile no tileset has, or has a fault.
void check_used_tiles(const TileMap& map);
/// Warns of every fault in the tileset of `file`, once the tiles in use are known to be sound.
void warn_of_tile_faults(const Tileset& tileset, const std::string& file, Diagnostics& warnings);

}  // namespace scanloom
