#pragma once

// A map as Tiled has it. Paths are as its file spells them: relative to that file.

#include <optional>
#include <string>
#include <vector>

#include "scanloom/model/map/cells.hpp"
#include "scanloom/model/map/tileset.hpp"
#include "scanloom/model/projection.hpp"
#include "scanloom/model/real_point.hpp"

namespace scanloom {

constexpr RealPoint to_real(Point p) {
  return {static_cast<double>(p.x), static_cast<double>(p.y)};
}

/// A tile object, or a mark for the editor and the game. Of a shape, only its box is kept.
struct MapObject {
  /// The writers number the objects that have 0.
  int id = 0;
  std::string name = {};
  std::string type = {};
  /// In Tiled's object space: see object_to_pixel.
  RealPoint at = {};
  /// Absent when the template or the tile gives it. So for the other optional members.
  std::optional<RealPoint> size = {};
  /// 0 unless it is a tile object.
  Gid gid = 0;
  /// Degrees clockwise about `at`.
  std::optional<double> rotation = {};
  std::optional<bool> visible = {};
  std::optional<double> opacity = {};
  bool is_point = false;
  std::string template_path = {};
  Properties properties = {};
};

enum class LayerKind { tiles, objects, image, group };

struct Layer {
  LayerKind kind = LayerKind::tiles;
  std::string name = {};
  bool visible = true;
  double opacity = 1;
  Rgba tint = {255, 255, 255};
  RealPoint offset = {};
  /// Tiled's blend mode, when it is not `normal`.
  std::string blend_mode = {};
  Properties properties = {};

  /// Of a tile layer.
  Cells cells = {};
  /// Of an object layer, which draws them by rising y when `top_down`, and else in order.
  std::vector<MapObject> objects = {};
  bool top_down = true;
  /// Of an image layer.
  ImageReference image = {};
  bool repeat_x = false;
  bool repeat_y = false;
  /// Of a group, from the bottom.
  std::vector<Layer> layers = {};
};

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
};

/// What an object template file holds. The object's gid counts in `tileset`.
struct ObjectTemplate {
  MapObject object;
  std::optional<MapTileset> tileset = {};
};

/// Where an object's position lies among the pixels of Projection::cell_to_pixel. They are the same but on
/// diamond maps, where Tiled measures objects along the cells' two axes, a tile's height to a cell.
RealPoint object_to_pixel(const Projection& projection, RealPoint position);
RealPoint pixel_to_object(const Projection& projection, RealPoint pixel);

/// Calls `visit` for each layer from the bottom, a group before its members.
template <typename Layers, typename Visit>
void for_each_layer(Layers& layers, const Visit& visit) {
  for (auto& layer : layers) {
    visit(layer);
    for_each_layer(layer.layers, visit);
  }
}

}  // namespace scanloom
