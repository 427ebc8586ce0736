#pragma once

// The layers of a map, and what lies on them.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scanloom/base/error.hpp"
#include "scanloom/model/image.hpp"
#include "scanloom/model/map/cells.hpp"
#include "scanloom/model/map/properties.hpp"
#include "scanloom/model/real_point.hpp"

namespace scanloom {

constexpr RealPoint to_real(Point p) {
  return {static_cast<double>(p.x), static_cast<double>(p.y)};
}

struct ImageReference {
  std::string path;
  /// As declared. Drawing goes by the real image.
  Size size = {};
  /// The colour key.
  std::optional<Rgba> transparent = {};
  /// The image file itself, when a TMX holds it in place of a path.
  Bytes embedded = {};
  /// Once loaded: the path from the current folder, and the picture with its colour key applied. A picture
  /// that has no `path` must be saved before a map can refer to it.
  std::string file = {};
  std::shared_ptr<const Image> pixels = {};

  [[nodiscard]] bool empty() const { return path.empty() && embedded.empty() && pixels == nullptr; }
};

/// A `box` may also be a tile object, or take its shape from a template.
enum class Shape : uint8_t { box, point, ellipse, capsule, polygon, polyline, text };

/// What few objects have.
struct ObjectDetails {
  /// Of a polygon or polyline, from the object's position.
  std::vector<RealPoint> points = {};
  /// A text's words and style are here too.
  Extras extras = {};
  /// How LDtk shows an entity.
  std::optional<Rgba> color = {};
  ImageReference icon = {};
  Rect icon_area = {};
};

/// A tile object, or a shape for the editor and the game.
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
  Shape shape = Shape::box;
  std::optional<bool> visible = {};
  /// Degrees clockwise about `at`.
  std::optional<double> rotation = {};
  std::optional<double> opacity = {};
  std::string template_path = {};
  Properties properties = {};
  std::shared_ptr<const ObjectDetails> details = {};
};

/// A tile that is bound to no cell.
struct LooseTile {
  /// Its top-left, in pixels.
  Point at;
  Gid gid = 0;
  double opacity = 1;
};

/// What a number in an IntGrid stands for.
struct CellValue {
  int value = 0;
  std::string name = {};
  Rgba color = {};
  /// The group that rules may ask for it by, or 0.
  int group = 0;
};

/// The part of an image layer's picture that is shown, and how it is stretched.
struct ImageFit {
  RealPoint corner;
  RealPoint size;
  RealPoint scale;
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
  /// The cells that it spans, when those are not the map's.
  std::optional<Rect> area = {};
  /// Of a tile layer from LDtk, which has no `cells`: the side of its own cells, its tiles in drawing order,
  /// and its IntGrid, if it has one.
  int grid = 0;
  std::vector<LooseTile> loose_tiles = {};
  Grid<int> values = {};
  std::vector<CellValue> value_kinds = {};
  /// False for an IntGrid that has no tileset.
  bool takes_tiles = true;

  /// Of an object layer, which draws them by rising y when `top_down`, and else in order.
  std::vector<MapObject> objects = {};
  bool top_down = true;
  /// Further objects that are made only as they are written, as a level's millions are. They have no ids.
  size_t made_count = 0;
  std::function<MapObject(size_t position)> make_object = {};
  /// Of its shapes.
  std::optional<Rgba> color = {};
  /// Of an image layer.
  ImageReference image = {};
  std::optional<ImageFit> fit = {};
  bool repeat_x = false;
  bool repeat_y = false;
  /// Of a group, from the bottom.
  std::vector<Layer> layers = {};

  /// The writers number the layers that have 0.
  int id = 0;
  Extras extras = {};
  /// Why a part that no picture needs could not be read. That stops only a copy.
  std::optional<Error> unread = {};
};

/// Calls `visit` for each layer from the bottom, a group before its members.
template <typename Layers, typename Visit>
void for_each_layer(Layers& layers, const Visit& visit) {
  for (auto& layer : layers) {
    visit(layer);
    for_each_layer(layer.layers, visit);
  }
}

template <typename Visit>
void for_each_object(const Layer& layer, const Visit& visit) {
  for (const MapObject& object : layer.objects) visit(object);
  for (size_t position = 0; position < layer.made_count; ++position) visit(layer.make_object(position));
}

}  // namespace scanloom
