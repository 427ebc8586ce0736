#pragma once

#include <vector>

#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/ops/level/level_ground.hpp"

namespace scanloom {

/// An object on its cell. It points into the Level.
struct PlacedObject {
  const Prop* prop = nullptr;
  int tile = 0;
  Point cell = {};
  /// From the cell's centre, in thousandths of a cell to the east and south.
  Point shift = {};
};

/// The level's objects, then those that it scatters. Scattering fills each cell once at most, and none that
/// is set in `taken` or has an object. `tilesets` are Level::object_tilesets.
std::vector<PlacedObject> place_objects(const Level& level, const TerrainSet& set, const LevelGround& ground,
                                        const std::vector<MapTileset>& tilesets, Grid<uint8_t> taken);

/// The objects with their anchors on their places, from back to front. `shifts` lead from an anchor to an
/// object's position, for each tileset.
Layer objects_layer(std::vector<PlacedObject> objects, const Projection& projection,
                    const std::vector<MapTileset>& tilesets, const std::vector<Point>& shifts);

/// A hidden layer with a point at the centre of the start, and of each goal.
Layer marks_layer(Point start, const std::vector<Point>& goals, const Projection& projection);

}  // namespace scanloom
