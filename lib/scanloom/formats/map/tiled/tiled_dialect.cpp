#include "scanloom/formats/map/tiled/tiled_dialect.hpp"

#include <fmt/core.h>

namespace scanloom {
namespace {

std::string tiled_property_type(const Property& property) {
  if (!property.type.empty()) return property.type;
  if (property.value.get_if<bool>() != nullptr) return "bool";
  if (property.value.get_if<int64_t>() != nullptr) return "int";
  if (property.value.get_if<double>() != nullptr) return "float";
  return property.value.get_if<Json::Object>() != nullptr ? "class" : "string";
}

/// Tiled 1.8 has no lists, so an array is written as its JSON text.
void add_property_value(TiledElement& element, const Json& value, TiledDialect dialect) {
  if (const auto* members = value.get_if<Json::Object>(); members != nullptr && dialect.xml) {
    for (const Json::Member& member : *members) dialect.add_properties(element, {{member.key, member.value}});
  } else if (value.get_if<Json::Array>() != nullptr || value.is_null() ||
             (dialect.xml && value.get_if<bool>() != nullptr)) {
    element.set("value", value.dump_line());
  } else {
    element.set("value", value);
  }
}

}  // namespace

TiledElement TiledDialect::document(std::string_view tag) const {
  TiledElement root{tag};
  if (!xml) root.set("type", tag);
  root.set("version", "1.8");
  return root;
}

std::string TiledDialect::text(const TiledElement& root) const {
  return xml ? tiled_xml_text(root) : tiled_json_text(root);
}

void TiledDialect::start_lists(TiledElement& element, std::initializer_list<const char*> keys) const {
  if (xml) return;
  for (const char* key : keys) element.set(key, Json::array());
}

void TiledDialect::add_properties(TiledElement& parent, const Properties& properties) const {
  for (const Property& property : properties) {
    TiledElement element{"property", "properties", true, "properties"};
    element.set("name", property.name);
    element.set("type", tiled_property_type(property));
    if (!property.custom_type.empty()) element.set("propertytype", property.custom_type);
    add_property_value(element, property.value, *this);
    parent.add(std::move(element));
  }
}

void TiledDialect::add_image(TiledElement& parent, const ImageReference& image) const {
  if (image.path.empty()) return;
  if (xml) parent.add({"image"});
  TiledElement& holder = xml ? parent.children.back() : parent;
  holder.set(xml ? "source" : "image", image.path);
  if (image.transparent) {
    holder.set(xml ? "trans" : "transparentcolor",
               color_text(image.transparent->with_alpha(255)).substr(xml ? 1 : 0));
  }
  if (image.size.area() > 0) set_tiled_size(holder, xml ? "" : "image", image.size);
}

std::string tiled_color_text(Rgba color) {
  return color.a == 255 ? color_text(color) : fmt::format("#{:02x}{:06x}", color.a, color.packed() >> 8);
}

void set_tiled_size(TiledElement& element, const std::string& prefix, Size size) {
  element.set(prefix + "width", size.w);
  element.set(prefix + "height", size.h);
}

void set_tiled_rect(TiledElement& element, Rect area) {
  element.set("x", area.x);
  element.set("y", area.y);
  set_tiled_size(element, "", area.size());
}

}  // namespace scanloom
