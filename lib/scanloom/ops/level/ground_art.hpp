#pragma once

// The tiles that a level's ground is laid with.

#include <memory>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/ops/level/level_ground.hpp"

namespace scanloom {

class GroundArt {
 public:
  virtual ~GroundArt() = default;

  /// A map with the ground's layers and their tilesets. The tiles' variants follow `seed`.
  [[nodiscard]] virtual TileMap lay(const LevelGround& ground, uint64_t seed,
                                    Diagnostics& warnings) const = 0;
  /// Whether those layers have a tile with the properties of each cell that is not empty.
  [[nodiscard]] virtual bool holds_traits() const { return false; }

  TerrainNames terrains;
  /// Of the level's cells.
  Projection projection;

 protected:
  /// Sets `projection` for tiles of that size. Throws when they do not suit the one that the level asks for.
  void choose_projection(const Level& level, Size tile, bool diamonds);
};

/// What `transitions` made. Its paths are as the map is to spell them.
std::unique_ptr<GroundArt> terrain_set_ground(const Level& level, TerrainSet set);
/// A Wang set of a loaded tileset.
std::unique_ptr<GroundArt> wang_ground(const Level& level, MapTileset tileset);

}  // namespace scanloom
