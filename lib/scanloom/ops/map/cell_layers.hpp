#pragma once

// A level from LDtk in the terms that Tiled and engines have: one tile to a cell.

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/map/cell_array.hpp"
#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// A tile for each value, in its colour, on a picture that is not saved yet.
Tileset tileset_of_values(std::string name, Size tile, const std::vector<CellValue>& kinds);

/// The same picture with no loose tiles and no IntGrids. Stacked tiles get layers of their own, and those off
/// the grid become objects. An IntGrid becomes the hidden layer `NAME_values`, on a tileset of its colours.
TileMap with_tiles_in_cells(TileMap level, Diagnostics& warnings);

/// Each tile layer and IntGrid of any map. The tiles of an IntGrid are `NAME_tiles`. Tiles off the grid are
/// left out with a warning. The names are fit for files, and differ.
std::vector<CellArray> cell_arrays(const TileMap& map, Diagnostics& warnings);

}  // namespace scanloom
