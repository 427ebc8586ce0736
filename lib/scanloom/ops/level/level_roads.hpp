#pragma once

// Roads and rivers that connect themselves.

#include <array>

#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/ops/level/level_ground.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {

struct RoadCell {
  /// A position among Level::road_tilesets, or -1 where there is no road.
  int16_t tileset = -1;
  /// The edge mask of its connected sides.
  uint8_t sides = 0;

  bool operator==(const RoadCell&) const = default;
  [[nodiscard]] bool present() const { return tileset >= 0; }
};

/// By RoadKind. A grid is empty when the level has none of that kind.
using LevelRoads = std::array<Grid<RoadCell>, 2>;

/// A line connects each of its cells to the next, and a marked cell connects to every road beside it. The
/// lines' traits go into `ground`.
LevelRoads connect_roads(const Level& level, const LegendCells& cells, const CellLattice& lattice,
                         LevelGround& ground);

/// `tilesets` are Level::road_tilesets, placed to cover a cell.
void add_road_layers(TileMap& map, const LevelRoads& roads, const std::vector<Tileset>& tilesets,
                     uint64_t seed);

}  // namespace scanloom
