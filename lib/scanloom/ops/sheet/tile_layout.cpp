#include "scanloom/ops/sheet/tile_layout.hpp"

#include <algorithm>

namespace scanloom {

int columns_without_spares(int tiles) {
  constexpr int short_row = 8;
  int columns = std::min(tiles, short_row);
  while (tiles % columns != 0 || tiles / columns > columns) ++columns;
  return columns;
}

bool on_one_palette(const std::vector<Frame>& frames) {
  return std::ranges::all_of(frames, [&](const Frame& frame) {
    return frame.image.indexed() && frame.image.palette().colors == frames[0].image.palette().colors;
  });
}

}  // namespace scanloom
