#pragma once

#include <vector>

#include "scanloom/model/map/tile_map.hpp"

namespace scanloom {

/// Cells that lie side by side on the screen.
struct CellRun {
  Point first;
  Point step;
  int count = 0;
};

/// In drawing order, those of `cells` whose boxes have their top-left in `window`, and a few around them.
std::vector<CellRun> cell_runs(const Projection& projection, RenderOrder order, Rect window, Rect cells);

/// Around the boxes of the cells.
Rect boxes_around(const Projection& projection, Rect cells);

/// Calls `visit(cell)` in order.
template <typename Visit>
void for_each_cell(const std::vector<CellRun>& runs, const Visit& visit) {
  for (const CellRun& run : runs) {
    Point cell = run.first;
    for (int i = 0; i < run.count; ++i, cell = cell + run.step) visit(cell);
  }
}

}  // namespace scanloom
