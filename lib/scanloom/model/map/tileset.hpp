#pragma once

// A tileset as Tiled has it. Paths are as its file spells them: relative to that file.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/map/layer.hpp"

namespace scanloom {

struct TileFrame {
  int tile = 0;
  /// In milliseconds.
  int duration = 0;
};

/// A tile of an image collection, or one that has more to say than its place in the tileset's image.
struct Tile {
  int id = 0;
  /// In an image collection.
  ImageReference image = {};
  /// The part of `image` that is used, or empty for all of it. Tiled reads this from version 1.9.
  Rect area = {};
  std::string type = {};
  std::vector<TileFrame> animation = {};
  Properties properties = {};
  /// Why it cannot be drawn, such as a lost image. That stops only what uses it.
  std::optional<Error> fault = {};
  /// Its weight among the tiles that a brush may choose from.
  double probability = 1;
  /// The layer of its collision shapes, or none.
  std::vector<Layer> collision = {};
  Extras extras = {};
};

struct WangColor {
  std::string name;
  Rgba color = {};
  /// The tile that stands for it in the editor, or -1.
  int tile = -1;
  double probability = 1;
  Properties properties = {};
  Extras extras = {};
};

struct WangTile {
  int tile = 0;
  /// From the top, clockwise: positions among the set's colours counted from 1, or 0 for none.
  std::array<uint8_t, 8> colors = {};
};

enum class WangKind { corner, edge, mixed };

/// What Tiled's terrain brush paints with.
struct WangSet {
  std::string name;
  WangKind kind = WangKind::mixed;
  int tile = -1;
  std::vector<WangColor> colors = {};
  std::vector<WangTile> tiles = {};
  Properties properties = {};
  Extras extras = {};
};

/// How the terrain brush may turn a tileset's tiles.
struct TileTransforms {
  bool flip_x = false;
  bool flip_y = false;
  bool rotate = false;
  bool prefer_untransformed = false;

  bool operator==(const TileTransforms&) const = default;
};

/// The point of a tile object that stands at its position. `unspecified` is the bottom on diamond maps, and
/// the bottom left on others.
enum class Alignment {
  unspecified,
  top_left,
  top,
  top_right,
  left,
  center,
  right,
  bottom_left,
  bottom,
  bottom_right
};

struct Tileset {
  std::string name;
  /// In an image collection, the largest width and height.
  Size tile = {};
  /// Empty for an image collection.
  ImageReference image = {};
  int margin = 0;
  int spacing = 0;
  /// Added to where each tile is drawn.
  Point offset = {};
  Alignment alignment = Alignment::unspecified;
  /// Tile layers scale the tiles to the map's cells (`tilerendersize="grid"`).
  bool fits_grid = false;
  /// A scaled tile keeps its shape, centred (`fillmode="preserve-aspect-fit"`).
  bool keeps_aspect = false;
  /// The size of the diamond that the editor lays over each tile, when the tiles are isometric.
  std::optional<Size> isometric_grid = {};
  /// By rising id.
  std::vector<Tile> tiles = {};
  std::vector<WangSet> wang_sets = {};
  Properties properties = {};
  /// Why none of its tiles can be drawn.
  std::optional<Error> fault = {};
  TileTransforms transforms = {};
  /// In which the editor shows an image collection.
  int shown_columns = 0;
  Extras extras = {};
  /// As Layer::unread.
  std::optional<Error> unread = {};

  /// Moves `offset` out of the tileset and returns it, for its objects' positions to take instead, because
  /// Phaser ignores it for objects. The properties `anchor_dx` and `anchor_dy` then give the way back, in
  /// pixels on the screen.
  Point hand_offset_to_objects(bool diamond);
  /// How far below its position an object of this tileset stands on the ground: its `anchor_dy`.
  [[nodiscard]] int feet_below_objects() const;

  /// The entry of `tiles` with that id, or null.
  [[nodiscard]] const Tile* find(int id) const;
  /// The same, added if there is none.
  Tile& describe(int id);
  /// How many columns and rows of tiles an image of that size holds.
  [[nodiscard]] Size grid_in(Size image_size) const;
  /// Where tile `id` lies in an image of that size, which holds it.
  [[nodiscard]] Rect tile_area(int id, Size image_size) const;
  /// How many global ids it takes up in a map, going by the declared image size.
  [[nodiscard]] int id_count() const;
};

}  // namespace scanloom
