#pragma once

// A map of Tiled's, or a level of LDtk's. Paths are as its file spells them: relative to that file.

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/map/tileset.hpp"
#include "scanloom/model/projection.hpp"

namespace scanloom {

struct MapTileset {
  Gid first_gid = 1;
  /// The file that holds it, or empty when the map does.
  std::string source = {};
  /// The writers need it only when `source` is empty.
  Tileset tileset = {};
};

/// The order of the cells of a square map.
enum class RenderOrder { right_down, right_up, left_down, left_up };

struct TileMap {
  /// A slide map is stored as a staggered one with the property `scanloom.projection`, which the readers and
  /// writers take away and add.
  Projection projection;
  /// In cells. An infinite map's is only a hint to the editor.
  Size size;
  bool infinite = false;
  RenderOrder order = RenderOrder::right_down;
  /// By rising first_gid.
  std::vector<MapTileset> tilesets = {};
  /// From the bottom.
  std::vector<Layer> layers = {};
  Properties properties = {};
  /// Tiled's rasterizer leaves it out, and so do we unless the map has a `canvas`.
  std::optional<Rgba> background = {};
  /// Of a level from LDtk: the size of its picture, outside which nothing is drawn.
  std::optional<Size> canvas = {};
  /// The least ids that the editor may hand out next.
  int next_layer_id = 1;
  int next_object_id = 1;
  Extras extras = {};
};

/// A map of a Tiled world, or a level of an LDtk project.
struct PlacedMap {
  /// Unique in its world, and fit to be a file's path.
  std::string name;
  /// The file that its paths are relative to.
  std::string file;
  /// Of Tiled's pixel (0,0), in the world.
  Point at;
  TileMap map;
};

/// What an object template file holds. The object's gid counts in `tileset`.
struct ObjectTemplate {
  MapObject object;
  std::optional<MapTileset> tileset = {};
};

/// Rounds half up.
Point nearest_pixel(RealPoint position);

/// Where an object's position lies among the pixels of Projection::cell_to_pixel. They are the same but on
/// diamond maps, where Tiled measures objects along the cells' two axes, a tile's height to a cell.
RealPoint object_to_pixel(const Projection& projection, RealPoint position);
RealPoint pixel_to_object(const Projection& projection, RealPoint pixel);

}  // namespace scanloom
