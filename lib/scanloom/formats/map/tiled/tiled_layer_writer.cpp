// The layers and objects of Tiled's maps, which tiles have too.

#include "scanloom/formats/map/tiled/tiled_dialect.hpp"

namespace scanloom {
namespace {

void add_tiled_shape(TiledElement& element, const MapObject& object, bool xml) {
  if (object.shape == Shape::box || object.shape == Shape::text) return;
  const std::string_view name = tiled_name(tiled_names::shapes(), object.shape);
  if (object.shape != Shape::polygon && object.shape != Shape::polyline)
    return xml ? element.add({name}) : element.set(std::string(name), true);
  std::string text;
  Json points = Json::array();
  for (const RealPoint point : object.details ? object.details->points : std::vector<RealPoint>{}) {
    const Json x = tiled_number(point.x);
    const Json y = tiled_number(point.y);
    text += (text.empty() ? "" : " ") + x.dump_line() + "," + y.dump_line();
    points.push(Json::object({{"x", x}, {"y", y}}));
  }
  if (xml) {
    element.add({name, "", false, {}, {{"points", text}}});
  } else {
    element.set(std::string(name), std::move(points));
  }
}

}  // namespace

TiledElement TiledDialect::layer(const Layer& layer, int id) const {
  const std::string_view type = tiled_name(tiled_names::layer_types(), layer.kind);
  TiledElement element{layer.kind == LayerKind::tiles ? "layer" : type, "layers"};
  if (id != 0) element.set("id", id);
  element.set("name", layer.name);
  if (!xml) element.set("type", type);
  if (const Point corner = layer.area.value_or(Rect{}).corner(); !xml || corner != Point{}) {
    element.set("x", corner.x);
    element.set("y", corner.y);
  }
  if (!xml || !layer.visible) element.set("visible", layer.visible);
  if (!xml || layer.opacity != 1) element.set("opacity", tiled_number(layer.opacity));
  if (layer.tint != Layer{}.tint) element.set("tintcolor", tiled_color_text(layer.tint));
  if (layer.offset != RealPoint{}) {
    element.set("offsetx", tiled_number(layer.offset.x));
    element.set("offsety", tiled_number(layer.offset.y));
  }
  if (!layer.blend_mode.empty()) element.set("mode", layer.blend_mode);
  if (layer.repeat_x) element.set("repeatx", true);
  if (layer.repeat_y) element.set("repeaty", true);
  if (layer.color) element.set("color", tiled_color_text(*layer.color));
  add_extras(element, layer.extras);
  add_properties(element, layer.properties);
  if (layer.kind == LayerKind::objects) {
    element.set("draworder", layer.top_down ? "topdown" : "index");
    start_lists(element, {"objects"});
  }
  add_image(element, layer.image);
  if (layer.kind == LayerKind::group) start_lists(element, {"layers"});
  return element;
}

TiledElement TiledDialect::object(const MapObject& object, int id) const {
  TiledElement element{"object", "objects"};
  if (id != 0) element.set("id", id);
  // An instance of a template overrides whatever it spells out; other JSON objects spell out everything.
  const bool in_full = !xml && object.template_path.empty();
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
  add_tiled_shape(element, object, xml);
  if (object.details) add_extras(element, object.details->extras);
  return element;
}

}  // namespace scanloom
