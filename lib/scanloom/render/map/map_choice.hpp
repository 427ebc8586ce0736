#pragma once

// Which parts of a map are drawn.

#include <span>
#include <string>
#include <vector>

#include "scanloom/base/diagnostics.hpp"
#include "scanloom/model/map/map_geometry.hpp"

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

  /// One map of a world, or one level or world of an LDtk project, which the loader picks.
  std::string level = {};
  /// What editors show and games do not: shapes, entities, and IntGrid cells that have no tile.
  bool show_shapes = false;

  /// Whether it asks for other layers or objects than the map shows.
  [[nodiscard]] bool chooses_parts() const;
};

bool is_layer_drawn(const ResolvedLayer& flat, const MapDrawOptions& look);
/// Whether the map has a background colour that is drawn. It is hidden as the layer `background-color`.
bool is_background_drawn(const TileMap& map, const MapDrawOptions& look);
void hide_unwanted_objects(TileMap& map, const MapDrawOptions& look);
/// Of the names that no layer or object of these maps has.
void warn_of_unknown_names(std::span<const TileMap* const> maps, const MapDrawOptions& look,
                           Diagnostics& warnings);

}  // namespace scanloom
