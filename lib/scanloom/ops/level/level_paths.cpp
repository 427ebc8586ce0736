// Dijkstra's algorithm. A step's cost depends only on the cell that it enters, so the first path to reach a
// cell is the cheapest, and no cell is queued twice.

#include "scanloom/ops/level/level_paths.hpp"

#include <cmath>
#include <functional>
#include <queue>
#include <tuple>

#include "scanloom/base/error.hpp"

namespace scanloom {
namespace {

/// Costs add up as whole millionths, so that ten steps of 0.1 cost exactly 1.
constexpr double path_cost_scale = 1e6;
constexpr int64_t most_path_cost = int64_t{1} << 62;

struct PathProgress {
  int64_t cost = -1;
  int steps = 0;

  [[nodiscard]] bool reached() const { return cost >= 0; }
};

class PathSearch {
 public:
  PathSearch(const LevelGround& ground, const CellLattice& lattice, Point start)
      : ground_(ground), lattice_(lattice), best_(ground.size()) {
    for (const CellKind& kind : ground.kinds())
      step_costs_.push_back(std::llround(kind.cost * path_cost_scale));
    if (!ground[start].solid) reach(start, {0, 0});
  }

  /// Searches on from where the last call stopped.
  std::optional<LevelPath> path_to(Point goal) {
    while (!best_[goal].reached() && !queue_.empty()) expand_cheapest();
    if (!best_[goal].reached()) return std::nullopt;
    return LevelPath{static_cast<double>(best_[goal].cost) / path_cost_scale, best_[goal].steps};
  }

 private:
  /// Cost, steps, and the cell's position by rows.
  using Entry = std::tuple<int64_t, int, int>;

  void reach(Point cell, PathProgress progress) {
    if (progress.cost > most_path_cost)
      throw Error("a path's cost is too large to add up").hint("use smaller costs");
    best_[cell] = progress;
    queue_.emplace(progress.cost, progress.steps, cell.y * best_.width() + cell.x);
  }

  void expand_cheapest() {
    const auto [cost, steps, position] = queue_.top();
    queue_.pop();
    for (int side = 0; side < 4; ++side) {
      const Point next = lattice_.across_side({position % best_.width(), position / best_.width()}, side);
      if (!best_.contains(next) || best_[next].reached() || ground_[next].solid) continue;
      reach(next, {cost + step_costs_[ground_.cells()[next]], steps + 1});
    }
  }

  const LevelGround& ground_;
  const CellLattice& lattice_;
  std::vector<int64_t> step_costs_;
  Grid<PathProgress> best_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

std::vector<std::optional<LevelPath>> cheapest_paths(const LevelGround& ground, const CellLattice& lattice,
                                                     Point start, const std::vector<Point>& goals) {
  PathSearch search(ground, lattice, start);
  std::vector<std::optional<LevelPath>> paths;
  paths.reserve(goals.size());
  for (const Point goal : goals) paths.push_back(search.path_to(goal));
  return paths;
}

}  // namespace scanloom
