#pragma once

// A level as its script describes it. Paths are as the script spells them, and each `place` is the JSON path
// that an error about the value names.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/map/properties.hpp"
#include "scanloom/model/projection.hpp"

namespace scanloom {

/// What connects itself from cell to cell, in drawing order.
enum class RoadKind { river, road };
constexpr std::array<RoadKind, 2> road_kinds{RoadKind::river, RoadKind::road};

constexpr const char* road_name(RoadKind kind) {
  return kind == RoadKind::river ? "river" : "road";
}

/// What a legend entry says about its cells, or a line or an object changes about those under it.
struct CellTraits {
  std::optional<bool> solid = {};
  std::optional<double> cost = {};
  Properties properties = {};
};

struct LegendEntry {
  /// A symbol, or a colour.
  std::string key;
  std::string place = {};
  std::string terrain = {};
  CellTraits traits = {};
  /// By RoadKind: a position among Level::road_tilesets.
  std::array<std::optional<int>, 2> roads = {};
};

struct HeightBand {
  int up_to = 255;
  /// A position in the legend.
  int entry = 0;
};

struct CellSource {
  enum class Kind { rows, grid, image, heights };

  Kind kind = Kind::rows;
  std::vector<std::string> rows = {};
  std::string path = {};
  /// Rising.
  std::vector<HeightBand> bands = {};
};

struct RoadLine {
  RoadKind kind = RoadKind::road;
  std::string place = {};
  /// A position among Level::road_tilesets.
  int tileset = 0;
  std::vector<Point> through = {};
  CellTraits traits = {};
};

/// What a placed and a scattered object have in common.
struct Prop {
  std::string place = {};
  /// A position among Level::object_tilesets.
  int tileset = 0;
  std::string name = {};
  std::string type = {};
  bool solid = false;
  Properties properties = {};
};

struct LevelObject {
  Prop prop;
  int tile = 0;
  Point cell = {};
};

struct Scatter {
  Prop prop;
  /// Chosen from evenly; empty for all of the tileset's.
  std::vector<int> tiles = {};
  std::vector<std::string> terrains = {};
  /// The share of free cells that get one.
  double density = 0;
  /// The share of its cell, around the centre, within which each one stands.
  double jitter = 0;
  uint64_t seed = 0;
};

struct Level {
  /// When absent, the one that suits the terrain's tiles.
  std::optional<ProjectionKind> projection = {};
  std::string terrain = {};
  /// Chooses among the variants of a tile.
  uint64_t seed = 0;
  std::vector<LegendEntry> legend = {};
  CellSource cells = {};
  std::vector<std::string> road_tilesets = {};
  std::vector<RoadLine> lines = {};
  std::vector<std::string> object_tilesets = {};
  std::vector<LevelObject> objects = {};
  std::vector<Scatter> scatter = {};
  std::optional<Point> start = {};
  std::vector<Point> goals = {};
  Properties properties = {};
};

}  // namespace scanloom
