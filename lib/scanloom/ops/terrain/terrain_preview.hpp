#pragma once

#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// A map on which every terrain meets every other, with sides, bends, a diagonal, a pond and an islet.
TileMap terrain_preview(const TerrainSet& set);

}  // namespace scanloom
