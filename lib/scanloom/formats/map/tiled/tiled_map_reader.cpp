// TMX and TMJ maps and object templates, as Tiled's manual gives them in "TMX Map Format" and "JSON Map
// Format". Tiled adds attributes with every release, so unknown ones are kept as they are.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"
#include "scanloom/formats/map/tiled/tiled_reader.hpp"
#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {
namespace {

/// Nothing for the other children of a map or group in XML.
std::optional<LayerKind> tiled_layer_kind(const TiledNode& node) {
  const tiled_names::Names types = tiled_names::layer_types();
  if (!node.is_xml()) return static_cast<LayerKind>(node.choice("type", types));
  const auto found = std::ranges::find(types, node.tag() == "layer" ? types.front() : node.tag());
  if (found == types.end()) return std::nullopt;
  return static_cast<LayerKind>(found - types.begin());
}

std::vector<Layer> read_tiled_layers(const TiledNode& parent, const TileMap& map, int64_t& total_cells,
                                     Diagnostics& warnings) {
  std::vector<Layer> layers;
  for (const TiledNode& node : parent.children("layers", "")) {
    const std::optional<LayerKind> kind = tiled_layer_kind(node);
    if (!kind) continue;
    Layer& layer = layers.emplace_back(read_tiled_layer(node, *kind, warnings));
    if (kind == LayerKind::group) layer.layers = read_tiled_layers(node, map, total_cells, warnings);
    if (kind != LayerKind::tiles) continue;
    layer.cells = at_place(layer_name(layer), [&] { return read_tiled_cells(node, map, total_cells); });
    keeping_fault(layer.unread, [&] {
      const Rect area = map.infinite ? Rect::of(map.size) : read_tiled_layer_area(node, map.size);
      if (area != Rect::of(map.size)) layer.area = area;
    });
  }
  return layers;
}

Projection read_tiled_projection(const TiledNode& root) {
  constexpr std::array kinds{ProjectionKind::square, ProjectionKind::diamond, ProjectionKind::staggered,
                             ProjectionKind::hexagonal};
  if (!root.has("orientation")) throw root.placed(Error("\"orientation\" is missing"));
  Projection projection{
      kinds.at(root.choice("orientation", {"orthogonal", "isometric", "staggered", "hexagonal"}))};
  const int least = projection.kind == ProjectionKind::square ? 1 : 2;
  projection.tile = {root.integer("tilewidth", least, limits::tile_side),
                     root.integer("tileheight", least, limits::tile_side)};
  if (!projection.is_staggered()) return projection;
  Stagger& stagger = projection.stagger;
  stagger = {root.choice("staggeraxis", {"y", "x"}) == 1, root.choice("staggerindex", {"odd", "even"}) == 1};
  if (projection.kind == ProjectionKind::hexagonal)
    stagger.side =
        root.integer_or("hexsidelength", 0, 0, stagger.columns ? projection.tile.w : projection.tile.h);
  return projection;
}

void take_slide_property(TileMap& map) {
  const auto marker = std::ranges::find(map.properties, tiled_names::projection_property, &Property::name);
  if (marker == map.properties.end()) return;
  const auto* value = marker->value.get_if<std::string>();
  if (value == nullptr || *value != "slide") {
    throw Error(fmt::format("expected \"slide\", found {}", marker->value.dump_line()))
        .at("property " + marker->name);
  }
  if (map.projection.kind == ProjectionKind::square || map.projection.kind == ProjectionKind::hexagonal)
    throw Error("a slide map's orientation is staggered or isometric").at("property " + marker->name);
  map.projection = {ProjectionKind::slide, map.projection.tile};
  map.properties.erase(marker);
}

/// A value here that cannot be read stays among the extras, as it is.
void read_editor_state(const TiledNode& root, TileMap& map) {
  std::string known =
      "type version tiledversion orientation renderorder width height tilewidth tileheight infinite "
      "staggeraxis "
      "staggerindex hexsidelength nextlayerid nextobjectid properties propertytypes tilesets tileset layers "
      "layer "
      "objectgroup imagelayer group";
  std::optional<Error> harmless;
  keeping_fault(harmless, [&] {
    map.background = root.color("backgroundcolor");
    known += " backgroundcolor";
  });
  keeping_fault(harmless, [&] { map.next_layer_id = root.integer_or("nextlayerid", 1, 1, INT32_MAX); });
  keeping_fault(harmless, [&] { map.next_object_id = root.integer_or("nextobjectid", 1, 1, INT32_MAX); });
  map.extras = root.others(known);
}

TileMap read_map_node(const TiledNode& root, Diagnostics& warnings) {
  check_tiled_root(root, "map");
  TileMap map{read_tiled_projection(root), {}, root.flag("infinite").value_or(false)};
  const int least = map.infinite ? 0 : 1;
  map.size = {root.integer("width", least, limits::coordinate),
              root.integer("height", least, limits::coordinate)};
  if (!map.infinite) limits::check(map.size.area(), limits::map_cells, "cells in a map");
  map.order = static_cast<RenderOrder>(root.choice("renderorder", tiled_names::render_orders()));
  map.properties = read_tiled_properties(root);
  take_slide_property(map);
  read_editor_state(root, map);
  for (const TiledNode& node : root.children("tilesets", "tileset"))
    map.tilesets.push_back(read_listed_tileset(node));
  std::ranges::stable_sort(map.tilesets, {}, &MapTileset::first_gid);
  int64_t total_cells = 0;
  map.layers = read_tiled_layers(root, map, total_cells, warnings);
  return map;
}

}  // namespace

bool is_tiled_map(const Json& document) {
  return document.find("view") == nullptr &&
         (document.find("orientation") != nullptr || document.find("tilesets") != nullptr);
}

TileMap decode_tiled_map(ByteView bytes, Diagnostics& warnings) {
  return read_map_node(TiledDocument(bytes).root(), warnings);
}

TileMap decode_tiled_map(const Json& document, Diagnostics& warnings) {
  return read_map_node(TiledNode(JsonField(document)), warnings);
}

ObjectTemplate decode_tiled_template(ByteView bytes) {
  const TiledDocument document(bytes);
  const TiledNode root = document.root();
  check_tiled_root(root, "template");
  const std::optional<TiledNode> object = root.child("object");
  if (!object) throw Error("the template has no object");
  std::optional<Error> only_its_outline;
  ObjectTemplate read{read_tiled_object(*object, only_its_outline)};
  if (!read.object.template_path.empty()) {
    throw object->placed(Error("a template's object cannot have a template of its own, and this has " +
                               read.object.template_path));
  }
  if (const std::optional<TiledNode> tileset = root.child("tileset"))
    read.tileset = read_listed_tileset(*tileset);
  return read;
}

}  // namespace scanloom
