#include "scanloom/ops/map/tile_planes.hpp"

#include <algorithm>
#include <map>

#include "scanloom/base/limits.hpp"

namespace scanloom {
namespace {

/// The cells that a tile touches. One off the grid counts as on the nearest, since it may overlap another
/// there.
Rect touched_cells(Point at, int tile_side, int grid, Size cells) {
  const auto nearest = [&](Point pixel) {
    return Rect{std::clamp(floor_div(pixel.x, grid), 0, cells.w - 1),
                std::clamp(floor_div(pixel.y, grid), 0, cells.h - 1), 1, 1};
  };
  return unite(nearest(at), nearest(at + Point{tile_side - 1, tile_side - 1}));
}

}  // namespace

std::vector<TilePlane> tile_planes(const std::vector<LooseTile>& tiles, int tile_side, int grid, Size cells) {
  std::vector<TilePlane> planes;
  if (tiles.empty() || cells.area() == 0) return planes;
  // The rising positions of the planes, by whether they are of cells and by their opacity.
  std::map<std::pair<bool, double>, std::vector<int>> alike;
  Grid<int> highest(cells, -1);
  int64_t stored = 0;
  for (const LooseTile& tile : tiles) {
    const Point cell{floor_div(tile.at.x, grid), floor_div(tile.at.y + tile_side, grid) - 1};
    const bool in_cell = tile.at.x % grid == 0 && (tile.at.y + tile_side) % grid == 0 && cells.contains(cell);
    const Rect touched = touched_cells(tile.at, tile_side, grid, cells);
    int under = -1;
    for (int y = touched.y; y < touched.bottom(); ++y)
      under = std::max(under, std::ranges::max(highest.row(y).subspan(touched.x, touched.w)));
    std::vector<int>& choices = alike[{in_cell, tile.opacity}];
    auto chosen = std::ranges::lower_bound(choices, in_cell ? under + 1 : under);
    if (chosen == choices.end()) {
      limits::check(stored += in_cell ? cells.area() : 0, limits::map_total_cells, "cells in all layers");
      chosen = choices.insert(chosen, static_cast<int>(planes.size()));
      planes.push_back({tile.opacity, Grid<Gid>(in_cell ? cells : Size{})});
    }
    in_cell ? void(planes[*chosen].cells[cell] = tile.gid) : planes[*chosen].loose.push_back(tile);
    for (int y = touched.y; y < touched.bottom(); ++y)
      std::ranges::fill(highest.row(y).subspan(touched.x, touched.w), *chosen);
  }
  return planes;
}

}  // namespace scanloom
