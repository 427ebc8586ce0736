#pragma once

// Roads and rivers that connect themselves.

#include <vector>

#include "scanloom/ops/level/level_ground.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {

struct WayCell {
  /// A position among Level::way_tilesets, or -1 where there is no way.
  int16_t tileset = -1;
  /// The edge mask of its connected sides.
  uint8_t sides = 0;

  bool operator==(const WayCell&) const = default;
  [[nodiscard]] bool present() const { return tileset >= 0; }
};

/// The roads or the rivers of a level; an empty grid when it has none. A line connects each of its cells to
/// the next, and a marked cell connects to every way beside it. The lines' traits go into `ground`.
Grid<WayCell> connect_ways(WayKind kind, const Level& level, const LegendCells& cells,
                           const CellLattice& lattice, LevelGround& ground);

}  // namespace scanloom
