#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/render/map/drawn_map.hpp"

namespace scanloom {

/// What to draw of a map. Names are of layers or groups, in any letter case.
struct MapDrawOptions {
  std::vector<std::string> hidden = {};
  /// When there are any, no others are drawn.
  std::vector<std::string> shown = {};
  /// Layers that the map hides are drawn too.
  bool ignore_visibility = false;
  MapEdges edges = {};
  /// Sprites will be sorted among its objects: see DrawnMap::items.
  bool takes_sprites = false;
};

/// `map` is a loaded one. A name that no layer has, and a feature that is not drawn, are warnings.
std::unique_ptr<DrawnMap> map_view(TileMap map, const MapDrawOptions& look, Diagnostics& warnings);

}  // namespace scanloom
