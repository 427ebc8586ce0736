#pragma once

#include <vector>

#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/ops/level/level_ground.hpp"
#include "scanloom/ops/terrain/cell_lattice.hpp"

namespace scanloom {

/// One of Level::object_tilesets, in which a tile's anchor stands on its object's position.
struct ObjectTiles {
  MapTileset listed;
  /// By id: an atlas's keys, or a Tiled tileset's types. It may be short.
  std::vector<std::string> names = {};
  /// The anchors are on the tiles' last rows, and so a pixel above a floor that they stand on.
  bool anchors_inside = false;
  /// From an anchor to its object's position.
  Point shift = {};
};

/// An object on its cell. It points into the Level.
struct PlacedObject {
  const Prop* prop = nullptr;
  int tile = 0;
  Point cell = {};
  /// From the cell's centre, in thousandths of a cell to the east and south.
  Point shift = {};

  [[nodiscard]] Rect cells() const { return Rect::at(cell, prop->size.value_or(Size{1, 1})); }
};

/// The level's own objects, and then those of its legend.
std::vector<PlacedObject> place_objects(const Level& level, const LegendCells& cells,
                                        const std::vector<ObjectTiles>& tilesets);

/// What scattering goes by.
struct ScatterGround {
  const LevelGround& ground;
  const TerrainNames& terrains;
  const CellLattice& lattice;
  std::optional<Point> start;
  /// The cells to leave clear, besides those that have an object.
  Grid<uint8_t> taken;
};

/// Adds to `placed` those that the level scatters, each on cells of its own.
void scatter_objects(const Level& level, ScatterGround where, const std::vector<ObjectTiles>& tilesets,
                     std::vector<PlacedObject>& placed);

/// The ids that a prop chooses from. Throws at one that its tileset lacks.
std::vector<int> tiles_of_prop(const Prop& prop, const Level& level,
                               const std::vector<ObjectTiles>& tilesets);

/// The objects with their anchors on their places, from back to front. The layer points into the Level.
Layer objects_layer(std::vector<PlacedObject> objects, const Projection& projection,
                    std::vector<ObjectTiles> tilesets);

/// A hidden layer with a point at the centre of the start, and of each goal.
Layer marks_layer(Point start, const std::vector<Point>& goals, const Projection& projection);

}  // namespace scanloom
