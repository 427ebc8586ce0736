#pragma once

#include <map>
#include <string>
#include <vector>

#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/ops/level/level_cells.hpp"

namespace scanloom {

/// All that the game needs to know about a cell.
struct CellKind {
  /// A position among the terrains.
  int terrain = 0;
  bool solid = false;
  /// Of stepping onto it.
  double cost = 1;
  Properties properties = {};

  /// `solid`, `cost` and the user's own.
  [[nodiscard]] Properties all_properties() const;
};

/// The position of the terrain with that name, in any letter case. Throws at `place` when there is none.
int terrain_position(const TerrainSet& set, const std::string& name, const std::string& place);

/// Each cell's kind: what the legend says, as changed by the lines and objects on it.
class LevelGround {
 public:
  LevelGround(const LegendCells& cells, const std::vector<LegendEntry>& legend, const TerrainSet& set);

  /// Overrides what `traits` gives in each of the cells.
  void change(const std::vector<Point>& cells, const CellTraits& traits);

  [[nodiscard]] Size size() const { return cells_.size(); }
  /// No two are alike.
  [[nodiscard]] const std::vector<CellKind>& kinds() const { return kinds_; }
  /// Positions among kinds().
  [[nodiscard]] const Grid<uint16_t>& cells() const { return cells_; }
  const CellKind& operator[](Point cell) const { return kinds_[cells_[cell]]; }
  [[nodiscard]] Grid<uint8_t> terrains() const;

 private:
  uint16_t position_of(CellKind kind, const CellTraits& traits);

  std::vector<CellKind> kinds_;
  /// By a kind's content, as text.
  std::map<std::string, uint16_t> positions_;
  Grid<uint16_t> cells_;
};

}  // namespace scanloom
