#pragma once

#include <optional>
#include <queue>
#include <tuple>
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

/// The cheapest paths from one cell, between cells that share a side and are not solid.
class PathSearch {
 public:
  /// The cells of `open` may be entered, solid or not. The ground outlives it, and does not change meanwhile.
  PathSearch(const LevelGround& ground, const CellLattice& lattice, Point start,
             std::vector<Point> open = {});

  /// Searches on from where the last call stopped.
  std::optional<LevelPath> path_to(Point goal);
  /// The cells from the start to a goal that has a path. Of equal paths it is the straightest.
  [[nodiscard]] std::vector<Point> cells_to(Point goal) const;

 private:
  struct Progress {
    int64_t cost = -1;
    int steps = 0;

    [[nodiscard]] bool reached() const { return cost >= 0; }
  };
  /// Cost, steps, and the cell's position by rows.
  using Entry = std::tuple<int64_t, int, int>;

  [[nodiscard]] bool blocks(Point cell) const;
  void reach(Point cell, Progress progress);
  void expand_cheapest();

  const LevelGround& ground_;
  const CellLattice& lattice_;
  Point start_;
  std::vector<Point> open_;
  std::vector<int64_t> step_costs_;
  Grid<Progress> best_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace scanloom
