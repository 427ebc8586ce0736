// Dijkstra's algorithm. A step's cost depends only on the cell that it enters, so the first path to reach a
// cell is the cheapest, and no cell is queued twice.

#include "scanloom/ops/level/level_paths.hpp"

#include <algorithm>
#include <cmath>

#include "scanloom/base/error.hpp"

namespace scanloom {
namespace {

/// Costs add up as whole millionths, so that ten steps of 0.1 cost exactly 1.
constexpr double path_cost_scale = 1e6;
constexpr int64_t most_path_cost = int64_t{1} << 62;

}  // namespace

PathSearch::PathSearch(const LevelGround& ground, const CellLattice& lattice, Point start,
                       std::vector<Point> open)
    : ground_(ground), lattice_(lattice), start_(start), open_(std::move(open)), best_(ground.size()) {
  for (const CellKind& kind : ground.kinds())
    step_costs_.push_back(std::llround(kind.cost * path_cost_scale));
  if (!blocks(start)) reach(start, {0, 0});
}

std::optional<LevelPath> PathSearch::path_to(Point goal) {
  if (blocks(goal)) return std::nullopt;
  while (!best_[goal].reached() && !queue_.empty()) expand_cheapest();
  if (!best_[goal].reached()) return std::nullopt;
  return LevelPath{static_cast<double>(best_[goal].cost) / path_cost_scale, best_[goal].steps};
}

std::vector<Point> PathSearch::cells_to(Point goal) const {
  const Point line = lattice_.steps_between(start_, goal);
  const auto off_line = [&](Point cell) {
    const Point way = lattice_.steps_between(start_, cell);
    return std::abs(int64_t{way.x} * line.y - int64_t{way.y} * line.x);
  };
  std::vector<Point> cells{goal};
  while (cells.back() != start_) {
    const Point cell = cells.back();
    const Progress wanted{best_[cell].cost - step_costs_[ground_.cells()[cell]], best_[cell].steps - 1};
    std::optional<Point> before;
    for (int side = 0; side < 4; ++side) {
      const Point other = lattice_.across_side(cell, side);
      if (!best_.contains(other) || best_[other].cost != wanted.cost || best_[other].steps != wanted.steps)
        continue;
      if (!before || off_line(other) < off_line(*before)) before = other;
    }
    cells.push_back(before.value_or(start_));
  }
  std::ranges::reverse(cells);
  return cells;
}

bool PathSearch::blocks(Point cell) const {
  return ground_[cell].solid && std::ranges::count(open_, cell) == 0;
}

void PathSearch::reach(Point cell, Progress progress) {
  if (progress.cost > most_path_cost)
    throw Error("a path's cost is too large to add up").hint("use smaller costs");
  best_[cell] = progress;
  queue_.emplace(progress.cost, progress.steps, cell.y * best_.width() + cell.x);
}

void PathSearch::expand_cheapest() {
  const auto [cost, steps, position] = queue_.top();
  queue_.pop();
  for (int side = 0; side < 4; ++side) {
    const Point next = lattice_.across_side({position % best_.width(), position / best_.width()}, side);
    if (!best_.contains(next) || best_[next].reached() || blocks(next)) continue;
    reach(next, {cost + step_costs_[ground_.cells()[next]], steps + 1});
  }
}

}  // namespace scanloom
