#include "scanloom/ops/level/level_generators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "scanloom/base/error.hpp"
#include "scanloom/model/map/layer.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {
namespace {

/// From 0 to 255, each about as common as any other.
Image noise_heights(const Generator& made, uint64_t seed) {
  constexpr int octaves = 4;
  constexpr int levels = 1 << 14;
  std::vector<SmoothNoise> layers;
  for (int octave = 0; octave < octaves && made.scale >> octave >= 4; ++octave)
    layers.emplace_back(made.size, static_cast<double>(made.scale) / (1 << octave), seed * octaves + octave);
  Grid<uint16_t> fine(made.size);
  std::vector<int64_t> below(levels + 1);
  for (int y = 0; y < made.size.h; ++y) {
    for (int x = 0; x < made.size.w; ++x) {
      double height = 0;
      for (double weight = 1; const SmoothNoise& layer : layers)
        height += layer.at({x, y}) * std::exchange(weight, weight * 0.5);
      const RealPoint out{(2.0 * x + 1) / made.size.w - 1, (2.0 * y + 1) / made.size.h - 1};
      if (made.island)
        height += 1 - 1.4 * (out.x * out.x + out.y * out.y) -
                  std::max(0.0, std::max(std::abs(out.x), std::abs(out.y)) - 0.85) * 10;
      fine[{x, y}] = static_cast<uint16_t>(std::clamp((height + 6) / 9 * levels, 0.0, levels - 1.0));
      ++below[fine[{x, y}] + 1];
    }
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  Image heights({made.size, PixelKind::grey});
  std::ranges::transform(fine.cells(), heights.bytes().begin(), [&](int level) {
    return static_cast<uint8_t>(below[level] * 256 / made.size.area());
  });
  return heights;
}

/// The open cells that can be reached from one, the nearest first. They are no longer open afterwards.
std::vector<Point> flood_open_cells(Grid<uint8_t>& open, const CellLattice& lattice, Point from) {
  std::vector<Point> reached{from};
  open[from] = 0;
  for (size_t next = 0; next < reached.size(); ++next) {
    for (int side = 0; side < 4; ++side) {
      const Point other = lattice.across_side(reached[next], side);
      if (open.contains(other) && std::exchange(open[other], 0) != 0) reached.push_back(other);
    }
  }
  return reached;
}

std::vector<Point> largest_open_area(Grid<uint8_t> open, const CellLattice& lattice) {
  std::vector<Point> largest;
  for (int y = 0; y < open.height(); ++y) {
    for (int x = 0; x < open.width(); ++x) {
      if (open[{x, y}] == 0) continue;
      std::vector<Point> area = flood_open_cells(open, lattice, {x, y});
      if (area.size() > largest.size()) largest = std::move(area);
    }
  }
  return largest;
}

/// Two spots about as far apart as any, of which the start is the further left.
std::pair<Point, Point> far_ends(const DugFloor& dug, const CellLattice& lattice) {
  const std::vector<Point> area = largest_open_area(dug.floor, lattice);
  if (area.size() < 2)
    throw Error("there is no room for a start and a goal, since the cells are solid").at("generate.start");
  Grid<uint8_t> is_spot(dug.floor.size());
  for (const Point spot : dug.spots) is_spot[spot] = 1;
  const auto farthest = [&](Point from) {
    Grid<uint8_t> open = dug.floor;
    const std::vector<Point> reached = flood_open_cells(open, lattice, from);
    const auto far_half = reached.rbegin() + std::ssize(reached) / 2;
    const auto spot =
        std::find_if(reached.rbegin(), far_half, [&](Point cell) { return is_spot[cell] != 0; });
    return spot != far_half ? *spot : reached.back();
  };
  const Point one = farthest(area.front());
  const Point other = farthest(one);
  return one.x <= other.x ? std::pair(one, other) : std::pair(other, one);
}

}  // namespace

SmoothNoise::SmoothNoise(Size size, double scale, uint64_t seed)
    : scale_(scale), slopes_({static_cast<int>(size.w / scale) + 3, static_cast<int>(size.h / scale) + 3}) {
  for (int y = 0; y < slopes_.height(); ++y) {
    for (int x = 0; x < slopes_.width(); ++x) {
      Random random = cell_random(seed, {x, y});
      slopes_[{x, y}] = {4 * random.fraction() - 2, 4 * random.fraction() - 2};
    }
  }
}

double SmoothNoise::at(Point cell) const {
  const RealPoint place{(cell.x + 0.5) / scale_ + 0.37, (cell.y + 0.5) / scale_ + 0.61};
  const Point corner{static_cast<int>(place.x), static_cast<int>(place.y)};
  const RealPoint part = place - to_real(corner);
  const auto height = [&](int right, int down) {
    const RealPoint slope = slopes_[corner + Point{right, down}];
    return slope.x * (part.x - right) + slope.y * (part.y - down);
  };
  const auto mix = [](double from, double to, double t) { return from + (to - from) * t * t * (3 - 2 * t); };
  return std::clamp(
      mix(mix(height(0, 0), height(1, 0), part.x), mix(height(0, 1), height(1, 1), part.x), part.y), -1.0,
      1.0);
}

std::vector<std::pair<Point, Point>> maze_links(Size grid, double loops, Random& random) {
  std::vector<std::pair<Point, Point>> pairs;
  for (int y = 0; y < grid.h; ++y) {
    for (int x = 0; x < grid.w; ++x) {
      if (x > 0) pairs.push_back({{x - 1, y}, {x, y}});
      if (y > 0) pairs.push_back({{x, y - 1}, {x, y}});
    }
  }
  for (size_t left = pairs.size(); left > 1; --left) std::swap(pairs[left - 1], pairs[random.below(left)]);
  // Kruskal's algorithm: each point leads to the one that stands for all that are joined to it.
  std::vector<int> leaders(grid.area());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](Point point) {
    int at = point.y * grid.w + point.x;
    while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
    return at;
  };
  std::vector<std::pair<Point, Point>> links;
  for (const auto& pair : pairs) {
    const int first = leader(pair.first);
    const int second = leader(pair.second);
    leaders[first] = second;
    if (first != second || random.fraction() < loops) links.push_back(pair);
  }
  return links;
}

void keep_largest_area(Grid<uint8_t>& floor) {
  const std::vector<Point> area = largest_open_area(floor, CellLattice(ProjectionKind::square));
  floor = Grid<uint8_t>(floor.size());
  for (const Point cell : area) floor[cell] = 1;
}

LevelCells generate_cells(const Level& level, ProjectionKind projection) {
  const Generator& made = level.cells.generator;
  LevelCells cells{LegendCells(made.size)};
  DugFloor dug{Grid<uint8_t>(made.size)};
  if (made.method == Generator::Method::noise) {
    cells.entries = cells_from_heights(noise_heights(made, level.seed), level.cells.bands);
    std::ranges::transform(cells.entries.cells(), dug.floor.cells().begin(), [&](int entry) {
      return level.legend[entry].traits.solid.value_or(false) ? 0 : 1;
    });
  } else {
    if (projection != ProjectionKind::square && projection != ProjectionKind::diamond)
      throw Error("caves and rooms need a square or diamond map").at("projection");
    dug = made.method == Generator::Method::caves ? dig_caves(made.size, made.scale, level.seed)
                                                  : dig_rooms(made.size, made.scale, level.seed);
    std::ranges::transform(dug.floor.cells(), cells.entries.cells().begin(),
                           [&](int floor) { return floor != 0 ? made.floor : made.wall; });
  }
  if (!made.places_start) return cells;
  const auto [start, goal] = far_ends(dug, CellLattice(projection));
  cells.start = start;
  if (made.places_goal) cells.goal = goal;
  if (made.start) cells.entries[start] = *made.start;
  if (made.goal) cells.entries[goal] = *made.goal;
  return cells;
}

}  // namespace scanloom
