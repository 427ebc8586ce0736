#pragma once

#include <memory>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/rows.hpp"

namespace scanloom {

/// Heights as 16-bit grey, stretched to `size` and with the bottom row first if `flip_rows`. Samples are
/// taken as a terrain's vertices: the corners keep their heights, and heightmaps that share an edge still do.
/// `heights` outlives the result.
std::unique_ptr<RowSource> exported_heights(const Grid<uint16_t>& heights, Size size, bool flip_rows);

}  // namespace scanloom
