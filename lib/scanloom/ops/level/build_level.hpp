#pragma once

#include <optional>
#include <vector>

#include "scanloom/model/map/tile_map.hpp"
#include "scanloom/ops/level/level_paths.hpp"

namespace scanloom {

/// What a level's script refers to, loaded. Paths are as the map is to spell them.
struct LevelAssets {
  TerrainSet terrain;
  LegendCells cells;
  /// Level::road_tilesets, placed to cover a cell.
  std::vector<Tileset> roads = {};
  /// Level::object_tilesets, in which a tile's anchor stands on its object's position.
  std::vector<MapTileset> objects = {};
};

/// What the position of an object is, when the map holds its tileset.
enum class ObjectPosition : uint8_t { tile, anchor };

struct GoalResult {
  Point cell;
  std::optional<LevelPath> path = {};
  /// Why there is no path.
  std::string obstacle = {};
};

struct BuiltLevel {
  TileMap map;
  std::vector<GoalResult> goals = {};
};

/// The level's projection. Throws when the terrain's tiles do not suit it.
Projection level_projection(const Level& level, const TerrainSet& set);

/// Lays the ground, its transitions, rivers, roads and objects, and finds the paths to the goals.
BuiltLevel build_level(const Level& level, const LevelAssets& assets,
                       ObjectPosition position = ObjectPosition::tile);

}  // namespace scanloom
