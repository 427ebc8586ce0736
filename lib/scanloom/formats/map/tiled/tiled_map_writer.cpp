#include <fmt/core.h>

#include <cmath>

#include "scanloom/base/base64.hpp"
#include "scanloom/base/error.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/map/tiled/tiled_dialect.hpp"

namespace scanloom {
namespace {

constexpr int tiled_layer_deflate_level = 2;

/// Whole numbers are written without a fraction, for engines that read them as integers.
Json tiled_number(double value) {
  return value == std::floor(value) ? Json(static_cast<int64_t>(value)) : Json(value);
}

class TiledMapWriter {
 public:
  TiledMapWriter(TiledDialect dialect, bool compressed) : dialect_(dialect), compressed_(compressed) {}

  void add_map(TiledElement& root, const TileMap& map) {
    add_grid(root, map);
    Properties properties = map.properties;
    if (map.projection.kind == ProjectionKind::slide)
      properties.push_back({std::string(tiled_names::projection_property), "slide"});
    dialect_.add_properties(root, properties);
    dialect_.start_lists(root, {"tilesets", "layers"});
    for (const MapTileset& used : map.tilesets) {
      TiledElement element{"tileset", "tilesets"};
      element.set("firstgid", used.first_gid);
      if (used.source.empty()) {
        add_tiled_tileset(element, used.tileset, dialect_);
      } else {
        element.set("source", used.source);
      }
      root.add(std::move(element));
    }
    for_each_layer(map.layers, [&](const Layer& layer) {
      for (const MapObject& object : layer.objects) next_object_ = std::max(next_object_, object.id + 1);
    });
    for (const Layer& layer : map.layers) root.add(layer_element(layer, map));
    root.set("nextlayerid", next_layer_);
    root.set("nextobjectid", next_object_);
  }

 private:
  static void add_grid(TiledElement& root, const TileMap& map) {
    const Projection& projection = map.projection;
    root.set("orientation", tiled_name(tiled_names::orientations(), projection.kind));
    root.set("renderorder", tiled_name(tiled_names::render_orders(), map.order));
    set_tiled_size(root, "", map.size);
    set_tiled_size(root, "tile", projection.tile);
    root.set("infinite", map.infinite);
    if (projection.kind == ProjectionKind::hexagonal) root.set("hexsidelength", projection.stagger.side);
    if (projection.is_staggered() || projection.kind == ProjectionKind::slide) {
      root.set("staggeraxis", projection.stagger.columns ? "x" : "y");
      root.set("staggerindex", projection.stagger.even ? "even" : "odd");
    }
  }

  TiledElement layer_element(const Layer& layer, const TileMap& map) {
    const std::string_view type = tiled_name(tiled_names::layer_types(), layer.kind);
    TiledElement element{layer.kind == LayerKind::tiles ? "layer" : type, "layers"};
    element.attributes = {{"id", next_layer_++}, {"name", layer.name}};
    if (!dialect_.xml)
      element.attributes.insert(element.attributes.end(), {{"type", type}, {"x", 0}, {"y", 0}});
    add_layer_look(element, layer);
    dialect_.add_properties(element, layer.properties);
    if (layer.kind == LayerKind::tiles) add_cells(element, layer.cells, map);
    if (layer.kind == LayerKind::objects) {
      element.set("draworder", layer.top_down ? "topdown" : "index");
      dialect_.start_lists(element, {"objects"});
    }
    for (const MapObject& object : layer.objects) element.add(object_element(object));
    dialect_.add_image(element, layer.image);
    if (layer.kind == LayerKind::group) dialect_.start_lists(element, {"layers"});
    for (const Layer& member : layer.layers) element.add(layer_element(member, map));
    return element;
  }

  void add_layer_look(TiledElement& element, const Layer& layer) const {
    if (!dialect_.xml || !layer.visible) element.set("visible", layer.visible);
    if (!dialect_.xml || layer.opacity != 1) element.set("opacity", tiled_number(layer.opacity));
    if (layer.tint != Layer{}.tint) element.set("tintcolor", tiled_color_text(layer.tint));
    if (layer.offset != RealPoint{}) {
      element.set("offsetx", tiled_number(layer.offset.x));
      element.set("offsety", tiled_number(layer.offset.y));
    }
    if (!layer.blend_mode.empty()) element.set("mode", layer.blend_mode);
    if (layer.repeat_x) element.set("repeatx", true);
    if (layer.repeat_y) element.set("repeaty", true);
  }

  /// Plain numbers take a line for each row.
  void set_cells(TiledElement& element, const Grid<Gid>& block) const {
    if (compressed_) {
      const ByteView bytes(reinterpret_cast<const uint8_t*>(block.cells().data()),
                           block.cells().size_bytes());
      element.data = encode_base64(deflate_bytes(bytes, tiled_layer_deflate_level));
      return;
    }
    std::string text;
    for (int y = 0; y < block.height(); ++y) {
      text += dialect_.xml ? "\n" : "\n        ";
      for (const Gid gid : block.row(y)) text.append(std::to_string(gid)).push_back(',');
    }
    if (text.ends_with(',')) text.pop_back();
    if (dialect_.xml) {
      element.data = text + "\n";
    } else {
      element.set("data", Json::Verbatim{"[" + text + "]"});
    }
  }

  void add_cells(TiledElement& layer, const Cells& cells, const TileMap& map) const {
    set_tiled_size(layer, "", map.size);
    if (dialect_.xml) layer.add({"data"});
    TiledElement& data = dialect_.xml ? layer.children.back() : layer;
    if (compressed_ || dialect_.xml) data.set("encoding", compressed_ ? "base64" : "csv");
    if (compressed_) data.set("compression", "zlib");
    if (!map.infinite) {
      Grid<Gid> grid(map.size);
      for (int y = 0; y < map.size.h; ++y) {
        for (int x = 0; x < map.size.w; ++x) grid[{x, y}] = cells.at({x, y});
      }
      set_cells(data, grid);
      return;
    }
    dialect_.start_lists(data, {"chunks"});
    cells.for_each_block([&](Point corner, const Grid<Gid>& block) {
      data.add({"chunk", "chunks"});
      set_tiled_rect(data.children.back(), Rect::at(corner, block.size()));
      set_cells(data.children.back(), block);
    });
  }

  TiledElement object_element(const MapObject& object) {
    TiledElement element{"object", "objects"};
    element.set("id", object.id != 0 ? object.id : next_object_++);
    // An instance of a template overrides whatever it spells out; other JSON objects spell out everything.
    const bool in_full = !dialect_.xml && object.template_path.empty();
    if (!object.template_path.empty()) element.set("template", object.template_path);
    if (in_full || !object.name.empty()) element.set("name", object.name);
    if (in_full || !object.type.empty()) element.set("type", object.type);
    if (object.gid != 0) element.set("gid", object.gid);
    element.set("x", tiled_number(object.at.x));
    element.set("y", tiled_number(object.at.y));
    if (in_full || object.size) {
      element.set("width", tiled_number(object.size.value_or(RealPoint{}).x));
      element.set("height", tiled_number(object.size.value_or(RealPoint{}).y));
    }
    if (in_full || object.rotation) element.set("rotation", tiled_number(object.rotation.value_or(0)));
    if (in_full || object.visible) element.set("visible", object.visible.value_or(true));
    if (object.opacity) element.set("opacity", tiled_number(*object.opacity));
    dialect_.add_properties(element, object.properties);
    if (object.is_point && dialect_.xml) element.add({"point"});
    if (object.is_point && !dialect_.xml) element.set("point", true);
    return element;
  }

  TiledDialect dialect_;
  bool compressed_;
  int next_layer_ = 1;
  int next_object_ = 1;
};

}  // namespace

std::string encode_tiled_map(const TileMap& map, TiledSyntax syntax, bool compressed) {
  const TiledDialect dialect(syntax);
  TiledElement root = dialect.document("map");
  TiledMapWriter(dialect, compressed).add_map(root, map);
  std::string text = dialect.text(root);
  if (!dialect.xml && std::ssize(text) > limits::json_bytes) {
    throw Error(
        fmt::format("the map takes {} bytes of JSON, over the limit of {}", text.size(), limits::json_bytes))
        .hint("compress its layers with --layer-data zlib");
  }
  return text;
}

}  // namespace scanloom
