#pragma once

// An LDtk project. Paths are as it spells them: relative to the project, in a level's own file too.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/map/tileset.hpp"

namespace scanloom {

struct LdtkTileset {
  int uid = 0;
  std::string name = {};
  /// Empty for the editor's own icons.
  std::string path = {};
  /// Of its picture, when the project was saved.
  Size size = {};
  int grid = 16;
  int spacing = 0;
  int padding = 0;
  /// By id, `1` for a tile with no transparency. Empty when the editor has not worked that out.
  std::string opaque = {};
  /// Those that have tags or data, as properties.
  std::vector<Tile> tiles = {};
  /// The same in every level of the project.
  Gid first_gid = 1;

  /// Unlike Tiled, LDtk counts the tiles that hang over the picture's edge.
  [[nodiscard]] Size cells() const {
    const auto count = [&](int length) {
      return std::max(0, (length - 2 * padding + grid + spacing - 1) / (grid + spacing));
    };
    return {count(size.w), count(size.h)};
  }
  /// The column and row of a tile that it has.
  [[nodiscard]] Point cell_of(int id) const { return {id % cells().w, id / cells().w}; }
  [[nodiscard]] Point source_of(Point cell) const {
    return {padding + cell.x * (grid + spacing), padding + cell.y * (grid + spacing)};
  }
};

struct LdtkRule {
  enum class Checker : uint8_t { none, horizontal, vertical };
  struct Noise {
    int seed = 0;
    double scale = 0;
    int octaves = 0;
  };

  int uid = 0;
  /// The side of `pattern`, which is odd.
  int size = 1;
  std::vector<int> pattern = {};
  /// The value of the cells off the grid. Without one, a pattern that asks about them fails.
  std::optional<int> outside = {};
  /// One of these lists of ids is laid.
  std::vector<std::vector<int>> choices = {};
  /// A list keeps its shape in the tileset, about `pivot`, and is no stack.
  bool stamp = false;
  RealPoint pivot = {};
  double chance = 1;
  double alpha = 1;
  bool break_on_match = false;
  bool flip_x = false;
  bool flip_y = false;
  Point modulo = {1, 1};
  Point modulo_offset = {};
  Checker checker = Checker::none;
  /// In pixels: a fixed shift, and the ends of a random one.
  Point shift = {};
  Point least_jitter = {};
  Point most_jitter = {};
  std::optional<Noise> noise = {};
};

struct LdtkRuleGroup {
  int uid = 0;
  std::string name = {};
  bool active = true;
  bool optional = false;
  std::vector<std::string> biomes = {};
  bool needs_all_biomes = false;
  /// The active ones.
  std::vector<LdtkRule> rules = {};
};

enum class LdtkLayerKind : uint8_t { int_grid, entities, tiles, auto_layer };

struct LdtkLayerDef {
  int uid = 0;
  std::string name = {};
  LdtkLayerKind kind = LdtkLayerKind::tiles;
  int grid = 16;
  Point offset = {};
  double opacity = 1;
  RealPoint parallax = {};
  RealPoint tile_pivot = {};
  std::vector<CellValue> values = {};
  std::vector<LdtkRuleGroup> rule_groups = {};
  // Uids: of its tileset, of the IntGrid that an auto layer reads, of the layer whose tiles keep its own
  // away, and of the levels' field that holds their biomes.
  std::optional<int> tileset = {};
  std::optional<int> source = {};
  std::optional<int> killed_by = {};
  std::optional<int> biome_field = {};
};

struct LdtkFieldDef {
  int uid = 0;
  std::string name = {};
  /// Of one value, such as "Int" or "LocalEnum.Item".
  std::string type = {};
  bool is_array = false;
  /// The values of its enum, if it has one.
  std::vector<std::string> choices = {};
  std::optional<double> least = {};
  std::optional<double> most = {};

  /// A script gives one value of it as a list of numbers.
  [[nodiscard]] bool is_tuple() const { return type == "Point" || type == "Tile"; }
};

/// For messages. `owner` is such as "the entity Bat".
std::string field_place(const LdtkFieldDef& field, const std::string& owner);

/// A script's properties, with the names of fields and of enums' values spelled as the project has them. A
/// value that its field does not allow is an Error.
Properties as_ldtk_fields(Properties properties, const std::vector<LdtkFieldDef>& defs,
                          const std::string& owner);

struct LdtkTile {
  /// Its top-left in the layer, and in the tileset's picture.
  Point at;
  Point source;
  int id = 0;
  /// Bit 0 flips x, and bit 1 flips y.
  int flips = 0;
  double alpha = 1;
  /// Of an auto tile: the rule's uid, and the position among the cells at which it matched.
  int rule = 0;
  int cell = 0;
};

struct LdtkEntity {
  MapObject object;
  Rgba color = {};
  /// The uid of the tileset that `icon` is a part of.
  std::optional<int> icon_tileset = {};
  Rect icon = {};
};

struct LdtkLayer {
  /// A position among the project's.
  size_t def = 0;
  Size cells = {};
  bool visible = true;
  double opacity = 1;
  Point offset = {};
  int seed = 0;
  std::optional<int> tileset = {};
  /// The uids of the optional rule groups that it takes.
  std::vector<int> optional_groups = {};
  Grid<int> values = {};
  std::vector<LdtkTile> auto_tiles = {};
  std::vector<LdtkTile> grid_tiles = {};
  std::vector<LdtkEntity> entities = {};
};

struct LdtkBackground {
  std::string path;
  RealPoint at = {};
  std::optional<ImageFit> fit = {};
  /// When it repeats: the point of the level and of one repeat that meet, from 0 to 1.
  std::optional<RealPoint> repeat_pivot = {};
};

struct LdtkLevel {
  std::string name;
  /// Empty unless the project has several.
  std::string world = {};
  /// Where it lies among all the project's levels. Those of lower depth are drawn first.
  Rect area = {};
  int depth = 0;
  /// The file of its own that holds the rest, if any.
  std::string external_path = {};

  Rgba color = {};
  std::optional<LdtkBackground> background = {};
  Properties fields = {};
  /// What the fields that hold text hold, by their uids.
  std::map<int, std::vector<std::string>> biomes = {};
  /// From the top, as the editor lists them.
  std::vector<LdtkLayer> layers = {};

  [[nodiscard]] std::string full_name() const { return world.empty() ? name : world + "/" + name; }
};

struct LdtkProject {
  std::string version;
  /// Of a new level.
  Rgba level_color = {};
  std::vector<LdtkTileset> tilesets = {};
  std::vector<LdtkLayerDef> layers = {};
  std::vector<LdtkFieldDef> level_fields = {};
  /// Only as far as `external_path`.
  std::vector<LdtkLevel> levels = {};

  /// Throws when there is none.
  [[nodiscard]] const LdtkTileset& tileset(int uid) const;
  /// The largest grid that every layer of cells fits.
  [[nodiscard]] int common_grid() const;
};

/// How messages name them: `level "Cave"` and `level "Cave", layer "Walls"`.
std::string level_place(const LdtkLevel& level);
std::string level_place(const LdtkLevel& level, const LdtkLayerDef& layer);

}  // namespace scanloom
