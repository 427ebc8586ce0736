#pragma once

#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/ops/console/block_art.hpp"

namespace scanloom {

/// Pictures as maps of one tileset.
struct MockUp {
  /// Each different tile once, in a square or nearly so.
  Image sheet;
  int tiles = 0;
  /// One for each picture. The tileset's name and its image's path are left to fill in.
  std::vector<TileMap> maps = {};
};

MockUp mock_up_to_maps(const BlockArt& art, bool keep_duplicates, bool may_flip);

}  // namespace scanloom
