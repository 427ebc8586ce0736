// Writes version 1.8 of Tiled's formats, which Tiled's manual gives as "TMX Map Format" and "JSON Map
// Format".

#include "scanloom/formats/tiled_writer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "scanloom/base/base64.hpp"
#include "scanloom/formats/deflate.hpp"
#include "scanloom/formats/tiled_element.hpp"
#include "scanloom/formats/tiled_names.hpp"

namespace scanloom {
namespace {

constexpr int tiled_layer_deflate_level = 2;

template <typename Enum>
std::string_view tiled_name(const tiled_names::Names& names, Enum value) {
  return names.at(static_cast<size_t>(value));
}

/// Whole numbers are written without a fraction, for engines that read them as integers.
Json tiled_number(double value) {
  return value == std::floor(value) ? Json(static_cast<int64_t>(value)) : Json(value);
}

/// Tiled puts alpha first.
std::string tiled_color_text(Rgba color) {
  return color.a == 255 ? color_text(color) : fmt::format("#{:02x}{:06x}", color.a, color.packed() >> 8);
}

std::string tiled_property_type(const Property& property) {
  if (!property.type.empty()) return property.type;
  if (property.value.get_if<bool>() != nullptr) return "bool";
  if (property.value.get_if<int64_t>() != nullptr) return "int";
  if (property.value.get_if<double>() != nullptr) return "float";
  return property.value.get_if<Json::Object>() != nullptr ? "class" : "string";
}

class TiledWriter {
 public:
  explicit TiledWriter(TiledSyntax syntax) : xml_(syntax == TiledSyntax::xml) {}

  [[nodiscard]] std::string text(const TiledElement& root) const {
    return xml_ ? tiled_xml_text(root) : tiled_json_text(root);
  }

  [[nodiscard]] TiledElement document(std::string_view tag) const {
    TiledElement root{tag};
    if (!xml_) root.set("type", tag);
    root.set("version", "1.8");
    return root;
  }

  void add_map(TiledElement& root, const TileMap& map) {
    add_grid(root, map);
    Properties properties = map.properties;
    if (map.projection.kind == ProjectionKind::slide)
      properties.push_back({std::string(tiled_names::projection_property), "slide"});
    add_properties(root, properties);
    start_lists(root, {"tilesets", "layers"});
    for (const MapTileset& used : map.tilesets) {
      TiledElement element{"tileset", "tilesets"};
      element.set("firstgid", used.first_gid);
      if (used.source.empty()) {
        add_tileset(element, used.tileset);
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

  void add_tileset(TiledElement& element, const Tileset& tileset) const {
    const bool collection = tileset.image.empty();
    element.set("name", tileset.name);
    set_size(element, "tile", tileset.tile);
    element.set("spacing", tileset.spacing);
    element.set("margin", tileset.margin);
    element.set("tilecount", collection ? std::ssize(tileset.tiles) : tileset.id_count());
    element.set("columns", collection ? 0 : tileset.grid_in(tileset.image.size).w);
    if (tileset.alignment != Alignment::unspecified)
      element.set("objectalignment", tiled_name(tiled_names::alignments(), tileset.alignment));
    if (tileset.fits_grid) element.set("tilerendersize", "grid");
    if (tileset.keeps_aspect) element.set("fillmode", "preserve-aspect-fit");
    if (tileset.offset != Point{})
      element.add(
          {"tileoffset", "tileoffset", false, {}, {{"x", tileset.offset.x}, {"y", tileset.offset.y}}});
    if (const std::optional<Size> grid = tileset.isometric_grid) {
      element.add({"grid",
                   "grid",
                   false,
                   {},
                   {{"orientation", "isometric"}, {"width", grid->w}, {"height", grid->h}}});
    }
    add_properties(element, tileset.properties);
    add_image(element, tileset.image);
    for (const Tile& tile : tileset.tiles) element.add(tile_element(tile));
    for (const WangSet& set : tileset.wang_sets) element.add(wang_element(set));
  }

 private:
  static void set_size(TiledElement& element, const std::string& prefix, Size size) {
    element.set(prefix + "width", size.w);
    element.set(prefix + "height", size.h);
  }

  static void set_rect(TiledElement& element, Rect area) {
    element.set("x", area.x);
    element.set("y", area.y);
    set_size(element, "", area.size());
  }

  /// JSON has these arrays even when they are empty.
  void start_lists(TiledElement& element, std::initializer_list<const char*> keys) const {
    if (xml_) return;
    for (const char* key : keys) element.set(key, Json::array());
  }

  static void add_grid(TiledElement& root, const TileMap& map) {
    const Projection& projection = map.projection;
    root.set("orientation", tiled_name(tiled_names::orientations(), projection.kind));
    root.set("renderorder", tiled_name(tiled_names::render_orders(), map.order));
    set_size(root, "", map.size);
    set_size(root, "tile", projection.tile);
    root.set("infinite", map.infinite);
    if (projection.kind == ProjectionKind::hexagonal) root.set("hexsidelength", projection.stagger.side);
    if (projection.is_staggered() || projection.kind == ProjectionKind::slide) {
      root.set("staggeraxis", projection.stagger.columns ? "x" : "y");
      root.set("staggerindex", projection.stagger.even ? "even" : "odd");
    }
  }

  void add_properties(TiledElement& parent, const Properties& properties) const {
    for (const Property& property : properties) {
      TiledElement element{"property", "properties", true, "properties"};
      element.set("name", property.name);
      element.set("type", tiled_property_type(property));
      if (!property.custom_type.empty()) element.set("propertytype", property.custom_type);
      add_property_value(element, property.value);
      parent.add(std::move(element));
    }
  }

  /// Tiled 1.8 has no lists, so an array is written as its JSON text.
  void add_property_value(TiledElement& element, const Json& value) const {
    if (const auto* members = value.get_if<Json::Object>(); members != nullptr && xml_) {
      for (const Json::Member& member : *members) add_properties(element, {{member.key, member.value}});
    } else if (value.get_if<Json::Array>() != nullptr || value.is_null() ||
               (xml_ && value.get_if<bool>() != nullptr)) {
      element.set("value", value.dump_line());
    } else {
      element.set("value", value);
    }
  }

  void add_image(TiledElement& parent, const ImageReference& image) const {
    if (image.path.empty()) return;
    if (xml_) parent.add({"image"});
    TiledElement& holder = xml_ ? parent.children.back() : parent;
    holder.set(xml_ ? "source" : "image", image.path);
    if (image.transparent) {
      holder.set(xml_ ? "trans" : "transparentcolor",
                 color_text(image.transparent->with_alpha(255)).substr(xml_ ? 1 : 0));
    }
    if (image.size.area() > 0) set_size(holder, xml_ ? "" : "image", image.size);
  }

  [[nodiscard]] TiledElement tile_element(const Tile& tile) const {
    TiledElement element{"tile", "tiles"};
    element.set("id", tile.id);
    if (!tile.type.empty()) element.set("type", tile.type);
    if (!tile.area.empty()) set_rect(element, tile.area);
    add_properties(element, tile.properties);
    add_image(element, tile.image);
    for (const TileFrame& frame : tile.animation) {
      element.add(
          {"frame", "animation", true, "animation", {{"tileid", frame.tile}, {"duration", frame.duration}}});
    }
    return element;
  }

  [[nodiscard]] TiledElement wang_element(const WangSet& set) const {
    TiledElement element{"wangset", "wangsets", true, "wangsets"};
    element.attributes = {
        {"name", set.name}, {"type", tiled_name(tiled_names::wang_kinds(), set.kind)}, {"tile", set.tile}};
    start_lists(element, {"colors", "wangtiles"});
    for (const WangColor& color : set.colors) {
      element.add({"wangcolor",
                   "colors",
                   true,
                   {},
                   {{"name", color.name},
                    {"color", tiled_color_text(color.color)},
                    {"tile", color.tile},
                    {"probability", 1}}});
    }
    for (const WangTile& tile : set.tiles) {
      element.add({"wangtile",
                   "wangtiles",
                   true,
                   {},
                   {{"tileid", tile.tile}, {"wangid", Json::array_of(tile.colors)}}});
    }
    return element;
  }

  TiledElement layer_element(const Layer& layer, const TileMap& map) {
    const std::string_view type = tiled_name(tiled_names::layer_types(), layer.kind);
    TiledElement element{layer.kind == LayerKind::tiles ? "layer" : type, "layers"};
    element.attributes = {{"id", next_layer_++}, {"name", layer.name}};
    if (!xml_) element.attributes.insert(element.attributes.end(), {{"type", type}, {"x", 0}, {"y", 0}});
    add_layer_look(element, layer);
    add_properties(element, layer.properties);
    if (layer.kind == LayerKind::tiles) add_cells(element, layer.cells, map);
    if (layer.kind == LayerKind::objects) {
      element.set("draworder", layer.top_down ? "topdown" : "index");
      start_lists(element, {"objects"});
    }
    for (const MapObject& object : layer.objects) element.add(object_element(object));
    add_image(element, layer.image);
    if (layer.kind == LayerKind::group) start_lists(element, {"layers"});
    for (const Layer& member : layer.layers) element.add(layer_element(member, map));
    return element;
  }

  void add_layer_look(TiledElement& element, const Layer& layer) const {
    if (!xml_ || !layer.visible) element.set("visible", layer.visible);
    if (!xml_ || layer.opacity != 1) element.set("opacity", tiled_number(layer.opacity));
    if (layer.tint != Layer{}.tint) element.set("tintcolor", tiled_color_text(layer.tint));
    if (layer.offset != RealPoint{}) {
      element.set("offsetx", tiled_number(layer.offset.x));
      element.set("offsety", tiled_number(layer.offset.y));
    }
    if (!layer.blend_mode.empty()) element.set("mode", layer.blend_mode);
    if (layer.repeat_x) element.set("repeatx", true);
    if (layer.repeat_y) element.set("repeaty", true);
  }

  static std::string packed_cells(const Grid<Gid>& block) {
    const ByteView bytes(reinterpret_cast<const uint8_t*>(block.cells().data()), block.cells().size_bytes());
    return encode_base64(deflate_bytes(bytes, tiled_layer_deflate_level));
  }

  void add_cells(TiledElement& layer, const Cells& cells, const TileMap& map) const {
    set_size(layer, "", map.size);
    if (xml_) layer.add({"data"});
    TiledElement& data = xml_ ? layer.children.back() : layer;
    data.set("encoding", "base64");
    data.set("compression", "zlib");
    if (!map.infinite) {
      Grid<Gid> grid(map.size);
      for (int y = 0; y < map.size.h; ++y) {
        for (int x = 0; x < map.size.w; ++x) grid[{x, y}] = cells.at({x, y});
      }
      data.data = packed_cells(grid);
      return;
    }
    start_lists(data, {"chunks"});
    cells.for_each_block([&](Point corner, const Grid<Gid>& block) {
      data.add({.tag = "chunk", .key = "chunks", .data = packed_cells(block)});
      set_rect(data.children.back(), Rect::at(corner, block.size()));
    });
  }

  TiledElement object_element(const MapObject& object) {
    TiledElement element{"object", "objects"};
    element.set("id", object.id != 0 ? object.id : next_object_++);
    // An instance of a template overrides whatever it spells out; other JSON objects spell out everything.
    const bool in_full = !xml_ && object.template_path.empty();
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
    add_properties(element, object.properties);
    if (object.is_point && xml_) element.add({"point"});
    if (object.is_point && !xml_) element.set("point", true);
    return element;
  }

  bool xml_;
  int next_layer_ = 1;
  int next_object_ = 1;
};

}  // namespace

std::string write_tiled_map(const TileMap& map, TiledSyntax syntax) {
  TiledWriter writer(syntax);
  TiledElement root = writer.document("map");
  writer.add_map(root, map);
  return writer.text(root);
}

std::string write_tiled_tileset(const Tileset& tileset, TiledSyntax syntax) {
  const TiledWriter writer(syntax);
  TiledElement root = writer.document("tileset");
  writer.add_tileset(root, tileset);
  return writer.text(root);
}

}  // namespace scanloom
