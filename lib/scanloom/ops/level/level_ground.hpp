#pragma once

#include <map>
#include <string>
#include <vector>

#include "scanloom/model/map/terrain_set.hpp"
#include "scanloom/ops/level/level_cells.hpp"

namespace scanloom {

/// In place of a terrain's position.
constexpr int empty_terrain = -1;

/// The terrains that a level's art has, lowest first.
struct TerrainNames {
  std::vector<std::string> names;
  /// Where the art has them, numbers that a script may use in place of the names. 0 is then an empty cell.
  std::vector<int> numbers = {};
  std::vector<Rgba> colors = {};
  std::string_view noun = "terrain";

  /// In any letter case. Throws at `place` when there is none.
  [[nodiscard]] int position(const TerrainName& name, const std::string& place) const;
  /// For messages.
  [[nodiscard]] std::string title(int terrain) const;
};

/// All that the game needs to know about a cell.
struct CellKind {
  /// A position among the terrains, or empty_terrain.
  int terrain = 0;
  bool solid = false;
  /// Of stepping onto it.
  double cost = 1;
  Properties properties = {};

  /// `solid`, `cost` and the user's own.
  [[nodiscard]] Properties all_properties() const;
  [[nodiscard]] bool has_traits() const { return solid || cost != 1 || !properties.empty(); }
};

/// Each cell's kind: what the legend says, as changed by the lines and objects on it.
class LevelGround {
 public:
  LevelGround(const LegendCells& cells, const std::vector<LegendEntry>& legend, const TerrainNames& names);

  /// Overrides what `traits` gives in each of the cells.
  void change(const std::vector<Point>& cells, const CellTraits& traits);

  [[nodiscard]] Size size() const { return cells_.size(); }
  /// No two are alike.
  [[nodiscard]] const std::vector<CellKind>& kinds() const { return kinds_; }
  /// Positions among kinds().
  [[nodiscard]] const Grid<uint16_t>& cells() const { return cells_; }
  const CellKind& operator[](Point cell) const { return kinds_[cells_[cell]]; }
  /// With no_terrain for an empty cell. There are fewer than 255 terrains.
  [[nodiscard]] Grid<uint8_t> terrains() const;

 private:
  uint16_t position_of(CellKind kind, const CellTraits& traits);

  std::vector<CellKind> kinds_;
  /// By a kind's content, as text.
  std::map<std::string, uint16_t> positions_;
  Grid<uint16_t> cells_;
};

}  // namespace scanloom
