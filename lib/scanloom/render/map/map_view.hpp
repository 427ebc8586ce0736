#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/render/map/drawn_map.hpp"

namespace scanloom {

/// What to draw of a map. Names may be in any letter case.
struct MapDrawOptions {
  /// Of layers or groups.
  std::vector<std::string> hidden = {};
  /// When there are any, no others are drawn.
  std::vector<std::string> shown = {};
  /// The same for objects.
  std::vector<std::string> hidden_objects = {};
  std::vector<std::string> shown_objects = {};
  bool hide_tile_layers = false;
  bool hide_object_layers = false;
  bool hide_image_layers = false;
  /// Layers that the map hides are drawn too.
  bool ignore_visibility = false;
  MapEdges edges = {};
  /// Sprites will be sorted among its objects: see DrawnMap::items.
  bool takes_sprites = false;

  /// Whether it asks for other layers or objects than the map shows.
  [[nodiscard]] bool chooses_parts() const;
};

/// `map` is a loaded one. A name that no layer or object has, and a feature that is not drawn, are warnings.
std::unique_ptr<DrawnMap> map_view(TileMap map, const MapDrawOptions& look, Diagnostics& warnings);

}  // namespace scanloom
