#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scanloom/ops/level/ground_art.hpp"
#include "scanloom/ops/level/level_generators.hpp"
#include "scanloom/ops/level/level_objects.hpp"
#include "scanloom/ops/level/level_paths.hpp"
#include "scanloom/ops/level/level_roads.hpp"

namespace scanloom {

/// What a level's script refers to, loaded. Paths are as the map is to spell them.
struct LevelAssets {
  std::unique_ptr<GroundArt> ground;
  LevelCells cells;
  /// Level::road_tilesets, placed to cover a cell.
  std::vector<Tileset> roads = {};
  std::vector<ObjectTiles> objects = {};
};

struct GoalResult {
  Point cell;
  /// Of the object that stands there, when the goal is a type.
  std::string_view type = {};
  std::optional<LevelPath> path = {};
  /// Why there is no path.
  std::string_view obstacle = {};
};

/// What lies where, with no tiles chosen yet. It points into the Level.
struct LevelLayout {
  LevelGround ground;
  LevelRoads roads = {};
  std::vector<PlacedObject> objects = {};
  std::optional<Point> start = {};
  std::vector<GoalResult> goals = {};
};

/// Lays out the ground, rivers, roads and objects, and finds the paths to the goals.
LevelLayout lay_out_level(const Level& level, const LevelAssets& assets);

/// What the position of an object is, when the map holds its tileset.
enum class ObjectPosition : uint8_t { tile, anchor };

/// The map points into the Level, and may have pictures that are not saved yet.
TileMap level_map(const Level& level, const LevelAssets& assets, LevelLayout layout, ObjectPosition position,
                  Diagnostics& warnings);

}  // namespace scanloom
