#pragma once

// A level as its script describes it. Paths are as the script spells them, and each `place` is the JSON path
// that an error about the value names.

#include <array>
#include <optional>
#include <string>
#include <variant>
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

/// A tile's number, or its key in an atlas.
using TileName = std::variant<int, std::string>;

/// What a legend entry says about its cells, or a line or an object changes about those under it.
struct CellTraits {
  std::optional<bool> solid = {};
  std::optional<double> cost = {};
  Properties properties = {};
};

/// What a placed and a scattered object have in common.
struct Prop {
  std::string place = {};
  /// A position among Level::object_tilesets. Without one it is a point, or with a `size` a rectangle.
  std::optional<int> tileset = {};
  /// Chosen from evenly. Empty for all of the tileset's.
  std::vector<TileName> tiles = {};
  /// In cells.
  std::optional<Size> size = {};
  /// It stands on the middle of its cell's bottom edge, as in a side view, and not on the centre.
  bool on_floor = false;
  std::string name = {};
  std::string type = {};
  bool solid = false;
  Properties properties = {};
};

/// A terrain's name, or nothing for an empty cell.
using TerrainName = std::optional<std::string>;

struct LegendEntry {
  /// A symbol, or a colour.
  std::string key;
  std::string place = {};
  /// An IntGrid's value is named by its digits.
  TerrainName terrain = {};
  CellTraits traits = {};
  /// By RoadKind: a position among Level::road_tilesets.
  std::array<std::optional<int>, 2> roads = {};
  /// It stands on each of the entry's cells.
  std::optional<Prop> object = {};
};

struct HeightBand {
  int up_to = 255;
  /// A position in the legend.
  int entry = 0;
};

struct Generator {
  enum class Method : uint8_t { caves, rooms, noise };

  Method method = Method::caves;
  Size size = {};
  /// In cells: how far apart chambers, rooms or hills are.
  int scale = 0;
  /// Positions in the legend.
  int wall = 0;
  int floor = 0;
  /// Noise sinks towards the border.
  bool island = false;
  /// Whether it places the start and a far goal, and the entries to put on their cells, if any.
  bool places_start = false;
  bool places_goal = false;
  std::optional<int> start = {};
  std::optional<int> goal = {};
};

struct CellSource {
  enum class Kind { rows, grid, image, heights, generated };

  Kind kind = Kind::rows;
  std::vector<std::string> rows = {};
  std::string path = {};
  /// Rising.
  std::vector<HeightBand> bands = {};
  Generator generator = {};
};

struct RoadLine {
  RoadKind kind = RoadKind::road;
  std::string place = {};
  /// A position among Level::road_tilesets.
  int tileset = 0;
  std::vector<Point> through = {};
  CellTraits traits = {};
  /// It takes the cheapest path between those cells, and not the straightest.
  bool routed = false;
};

struct LevelObject {
  Prop prop;
  Point cell = {};
};

struct Scatter {
  Prop prop;
  /// Of its own cell, and of the cells below and above that. An empty list asks nothing, but for the first:
  /// that is then any cell that is not solid.
  std::vector<TerrainName> terrains = {};
  std::vector<TerrainName> above = {};
  std::vector<TerrainName> below = {};
  /// The share of free cells that get one, unless there is a `count`.
  double density = 0;
  std::optional<int> count = {};
  /// The least distances in cells: between two of them, and from the start.
  double spacing = 0;
  double from_start = 0;
  /// Only where a path leads from the start, solid objects aside.
  bool reachable = false;
  /// The share of its cell, around the centre, within which each one stands.
  double jitter = 0;
  uint64_t seed = 0;
};

/// A cell, or the objects of a type.
using LevelPlace = std::variant<Point, std::string>;

struct LdtkGround {
  std::string project;
  std::string layer;
  /// The optional rule groups to use.
  std::vector<std::string> groups = {};
};

struct Level {
  /// When absent, the one that suits the terrain's tiles.
  std::optional<ProjectionKind> projection = {};
  std::string terrain = {};
  /// When `terrain` is a Tiled tileset: its Wang set, and that set's colours from the lowest.
  std::string wang_set = {};
  std::vector<std::string> precedence = {};
  /// In place of `terrain`.
  std::optional<LdtkGround> ldtk = {};
  /// Drives the generator, and chooses among the variants of a tile.
  uint64_t seed = 0;
  std::vector<LegendEntry> legend = {};
  CellSource cells = {};
  std::vector<std::string> road_tilesets = {};
  std::vector<RoadLine> lines = {};
  std::vector<std::string> object_tilesets = {};
  std::vector<LevelObject> objects = {};
  std::vector<Scatter> scatter = {};
  std::optional<LevelPlace> start = {};
  std::vector<LevelPlace> goals = {};
  Properties properties = {};
};

}  // namespace scanloom
