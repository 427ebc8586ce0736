#pragma once

#include <vector>

#include "scanloom/model/map/layer.hpp"

namespace scanloom {

/// Tiles that can be one layer of Tiled's. They are all in cells, or all loose.
struct TilePlane {
  double opacity = 1;
  Grid<Gid> cells = {};
  std::vector<LooseTile> loose = {};
};

/// Deals tiles of `tile_side` out to few planes, from the bottom, so that those that overlap keep their
/// order. As in Tiled, a tile belongs to the cell under its bottom-left. One that fits none of the `cells`,
/// which have a side of `grid`, stays loose.
std::vector<TilePlane> tile_planes(const std::vector<LooseTile>& tiles, int tile_side, int grid, Size cells);

}  // namespace scanloom
