#include "scanloom/ops/sheet/tile_layout.hpp"

#include <algorithm>

namespace scanloom {

int columns_without_spares(int tiles) {
  constexpr int short_row = 8;
  int columns = std::min(tiles, short_row);
  while (tiles % columns != 0 || tiles / columns > columns) ++columns;
  return columns;
}

}  // namespace scanloom
