// The layers and objects of Tiled's maps, which tiles and templates have too.

#include <fmt/format.h>

#include <array>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/limits.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"
#include "scanloom/model/map/map_tiles.hpp"

namespace scanloom {
namespace {

RealPoint tiled_pair(const TiledNode& node, const char* x, const char* y, double most = limits::coordinate) {
  return {node.number(x, -most, most).value_or(0), node.number(y, -most, most).value_or(0)};
}

Shape read_tiled_shape(const TiledNode& object) {
  static const tiled_names::Names names = tiled_names::shapes();
  for (size_t shape = 1; shape < names.size(); ++shape) {
    const std::optional<TiledNode> mark = object.child(std::string(names[shape]).c_str());
    const bool* const flag = mark && !mark->is_xml() ? mark->json().value().get_if<bool>() : nullptr;
    if (mark && (flag == nullptr || *flag)) return static_cast<Shape>(shape);
  }
  return Shape::box;
}

/// XML has `points="x,y x,y"`, and JSON an array of {x, y}.
std::vector<RealPoint> read_tiled_points(const TiledNode& object, const char* key) {
  std::vector<RealPoint> points;
  if (!object.is_xml()) {
    for (const TiledNode& point : object.children(key, "")) points.push_back(tiled_pair(point, "x", "y"));
    return points;
  }
  const std::string text = object.child(key)->text("points");
  for (const std::string_view pair : split_words(text)) {
    const size_t comma = pair.find(',');
    const std::optional<double> x = parse_number(pair.substr(0, comma));
    const std::optional<double> y =
        comma != std::string_view::npos ? parse_number(pair.substr(comma + 1)) : std::nullopt;
    if (!x || !y || std::max(std::abs(*x), std::abs(*y)) > limits::coordinate)
      throw object.placed(Error(fmt::format("expected a point as x,y, found '{}'", pair.substr(0, 40))));
    points.push_back({*x, *y});
  }
  return points;
}

void read_layer_look(const TiledNode& node, Layer& layer, Diagnostics& warnings) {
  layer.visible = node.flag("visible").value_or(true);
  layer.opacity = node.number("opacity", 0, 1).value_or(1);
  if (const std::string tint = node.text("tintcolor"); tint.starts_with('#')) {
    layer.tint = *node.color("tintcolor");
  } else if (!tint.empty()) {
    warnings.warn(fmt::format("{}: the tint \"{}\" is ignored; write it as #rrggbb or #aarrggbb",
                              layer_name(layer), tint));
  }
  // Before Tiled 0.15 an image layer's x and y were its offset.
  const bool old_offset = layer.kind == LayerKind::image && !node.has("offsetx") && !node.has("offsety");
  layer.offset = old_offset ? tiled_pair(node, "x", "y") : tiled_pair(node, "offsetx", "offsety");
  if (node.text("mode") != "normal") layer.blend_mode = node.text("mode");
}

void read_layer_content(const TiledNode& node, Layer& layer) {
  keeping_fault(layer.unread, [&] {
    layer.id = node.integer_or("id", 0, 0, INT32_MAX - 1);
    layer.color = node.color("color");
  });
  if (layer.kind == LayerKind::objects) {
    layer.top_down = node.choice("draworder", {"topdown", "index"}) == 0;
    for (const TiledNode& object : node.children("objects", "object"))
      layer.objects.push_back(read_tiled_object(object, layer.unread));
  } else if (layer.kind == LayerKind::image) {
    layer.image = read_tiled_image(node);
    layer.repeat_x = node.flag("repeatx").value_or(false);
    layer.repeat_y = node.flag("repeaty").value_or(false);
  }
  if (layer.unread) layer.unread = layer.unread->at(layer_name(layer));
}

}  // namespace

MapObject read_tiled_object(const TiledNode& node, std::optional<Error>& unread) {
  constexpr double most_rotation = 1e9;
  MapObject object{node.integer_or("id", 0, INT32_MIN, INT32_MAX), node.text("name"), read_tiled_type(node),
                   tiled_pair(node, "x", "y")};
  object.gid = node.unsigned_or_zero("gid");
  if (node.has("width") || node.has("height")) object.size = tiled_pair(node, "width", "height");
  object.rotation = node.number("rotation", -most_rotation, most_rotation);
  object.visible = node.flag("visible");
  object.opacity = node.number("opacity", 0, 1);
  object.shape = read_tiled_shape(node);
  object.template_path = node.text("template");
  object.properties = read_tiled_properties(node);
  ObjectDetails details{
      {},
      node.others("id name type class x y gid width height rotation visible opacity template "
                  "properties propertytypes point ellipse capsule polygon polyline")};
  if (object.shape == Shape::polygon || object.shape == Shape::polyline) {
    keeping_fault(unread, [&] {
      details.points = read_tiled_points(node, object.shape == Shape::polygon ? "polygon" : "polyline");
    });
  }
  if (!details.points.empty() || !details.extras.empty())
    object.details = std::make_shared<const ObjectDetails>(std::move(details));
  return object;
}

Layer read_tiled_layer(const TiledNode& node, LayerKind kind, Diagnostics& warnings) {
  Layer layer{kind, node.text("name")};
  read_layer_look(node, layer, warnings);
  layer.properties = read_tiled_properties(node);
  layer.extras = node.others(
      "id name type x y width height startx starty visible opacity tintcolor offsetx offsety mode properties "
      "propertytypes data chunks encoding compression draworder color objects object image imagewidth "
      "imageheight "
      "transparentcolor repeatx repeaty layers layer objectgroup imagelayer group");
  at_place(layer_name(layer), [&] { read_layer_content(node, layer); });
  return layer;
}

}  // namespace scanloom
