#pragma once

#include <memory>
#include <string>

#include "scanloom/model/grid.hpp"
#include "scanloom/model/scene/blocks_scene.hpp"
#include "scanloom/render/view.hpp"

namespace scanloom {

/// What a blocks scene's picture turned out to hold.
struct BlockMap {
  /// For View::explain.
  std::string file;
  Grid<Rgba> colors;
  HeightmapPeaks peaks;
  uint32_t crc = 0;
};

std::unique_ptr<View> blocks_view(const BlocksScene& scene, BlockMap heightmap);

}  // namespace scanloom
