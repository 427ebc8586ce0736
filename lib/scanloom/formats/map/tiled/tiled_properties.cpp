// Custom properties. XML has <property name type value>, with long text as the content, a class's members as
// nested <properties> and a list's as <item>s. JSON has an array of {name, type, value}, where a class's
// value is an object of bare values and a list's an array of {type, value}.

#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"

namespace scanloom {
namespace {

/// A value that is not of its declared type stays text, since no picture depends on it.
Json xml_property_value(const TiledNode& node) {
  const std::string type = node.text("type");
  if (type == "class") return to_json(read_tiled_properties(node));
  if (type == "list") {
    Json items = Json::array();
    for (const TiledNode& item : node.children("value", "item")) items.push(xml_property_value(item));
    return items;
  }
  std::string text = node.has("value") ? node.text("value") : std::string(node.data());
  if (type == "bool" && (text == "true" || text == "false")) return text == "true";
  if (const auto whole = parse_integer(text); whole && (type == "int" || type == "object")) return *whole;
  if (const auto real = parse_number(text); real && type == "float") return *real;
  return text;
}

/// The value without the types that wrap the items of its lists.
Json json_property_value(const Json& value) {
  if (const auto* members = value.get_if<Json::Object>()) {
    Json bare = Json::object();
    for (const Json::Member& member : *members) bare.add(member.key, json_property_value(member.value));
    return bare;
  }
  const auto* items = value.get_if<Json::Array>();
  if (items == nullptr) return value;
  Json bare = Json::array();
  for (const Json& item : *items) {
    const Json* wrapped = item.find("type") != nullptr ? item.find("value") : nullptr;
    bare.push(json_property_value(wrapped != nullptr ? *wrapped : item));
  }
  return bare;
}

Property read_tiled_property(const TiledNode& node) {
  Property property{node.text("name"), {}, node.text("type"), node.text("propertytype")};
  if (property.type != "color" && property.type != "file" && property.type != "object") property.type.clear();
  if (node.is_xml()) {
    property.value = xml_property_value(node);
  } else if (const std::optional<TiledNode> value = node.child("value")) {
    property.value = json_property_value(value->json().value());
  }
  return property;
}

}  // namespace

Properties read_tiled_properties(const TiledNode& owner) {
  Properties properties;
  for (const TiledNode& node : owner.wrapped_children("properties", "property")) {
    const bool keyed = !node.is_xml() && !node.tag().empty();
    properties.push_back(keyed ? Property{std::string(node.tag()), node.json().value()}
                               : read_tiled_property(node));
  }
  return properties;
}

}  // namespace scanloom
