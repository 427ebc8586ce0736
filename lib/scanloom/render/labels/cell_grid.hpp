#pragma once

#include <memory>
#include <vector>

#include "scanloom/model/map/map_geometry.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// A map's picture as RGBA, with the outlines and coordinates of its cells on top. The picture may be cut and
/// scaled: `columns` and `rows` give the map's pixel under each of its own. Where labels would not fit, only
/// every few cells have one.
std::unique_ptr<RowSource> with_cell_grid(std::unique_ptr<RowSource> picture, const MapGeometry& frame,
                                          std::vector<int> columns, std::vector<int> rows);

}  // namespace scanloom
