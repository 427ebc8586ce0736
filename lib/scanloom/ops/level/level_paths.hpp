#pragma once

#include <optional>
#include <vector>

#include "scanloom/ops/level/level_ground.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {

struct LevelPath {
  /// Of every cell stepped onto, each to the nearest millionth. The start is free.
  double cost = 0;
  /// The fewest at that cost.
  int steps = 0;

  bool operator==(const LevelPath&) const = default;
};

/// For each goal, the cheapest path from `start` between cells that share a side and are not solid, if any.
std::vector<std::optional<LevelPath>> cheapest_paths(const LevelGround& ground, const CellLattice& lattice,
                                                     Point start, const std::vector<Point>& goals);

}  // namespace scanloom
