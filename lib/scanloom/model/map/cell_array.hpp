#pragma once

#include <string>

#include "scanloom/model/map/layer.hpp"

namespace scanloom {

/// One layer as an engine takes it: Tiled's numbers, or an IntGrid's values.
struct CellArray {
  std::string name;
  const Layer* layer = nullptr;
  /// The map's cell that is its first.
  Point first = {};
  Size tile = {};
  Grid<uint32_t> cells = {};
};

}  // namespace scanloom
