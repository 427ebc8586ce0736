#pragma once

// What a template and a Tiled tileset both need to know before laying frames out in a grid.

#include "scanloom/model/sprite.hpp"

namespace scanloom {

/// A row length that leaves no cell spare, since every cell counts as a tile: the least that does, from 8,
/// and gives no more rows than columns.
int columns_without_spares(int tiles);

}  // namespace scanloom
