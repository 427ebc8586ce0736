// Custom properties. XML has <property name type value>, with long text as the content, a class's members as
// nested <properties> and a list's as <item>s. JSON has an array of {name, type, value}, where a class's
// value is an object of bare values and a list's an array of {type, value}.

#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/tiled/tiled_names.hpp"
#include "scanloom/formats/map/tiled/tiled_parts.hpp"

namespace scanloom {
namespace {

/// A value that is not of its declared type stays text, since no picture depends on it.
Property xml_property(const TiledNode& node) {
  Property property{node.text("name"), {}, node.text("type")};
  if (property.type == "class") {
    property = compound_property(property.name, read_tiled_properties(node), false);
  } else if (property.type == "list") {
    Properties items;
    for (const TiledNode& item : node.children("value", "item")) items.push_back(xml_property(item));
    property = compound_property(property.name, std::move(items), true);
  } else {
    const std::string& type = property.type;
    const std::string text = node.has("value") ? node.text("value") : std::string(node.data());
    property.value = text;
    if (type == "bool" && (text == "true" || text == "false")) property.value = text == "true";
    if (const auto whole = parse_integer(text); whole && (type == "int" || type == "object"))
      property.value = *whole;
    if (const auto real = parse_number(text); real && type == "float") property.value = *real;
  }
  property.custom_type = node.text("propertytype");
  return property;
}

std::string text_under(const Json* record, std::string_view key) {
  const Json* const value = record != nullptr ? record->find(key) : nullptr;
  return value != nullptr && value->get_if<std::string>() != nullptr ? *value->get_if<std::string>() : "";
}

/// `types` is the record that gives the value's type, if there is one.
Property json_property(std::string name, const Json& value, const Json* types) {
  Property property{std::move(name), value, text_under(types, "type")};
  Properties members;
  if (const auto* record = value.get_if<Json::Object>()) {
    const Json* const of_members = types != nullptr ? types->find(tiled_names::member_types) : nullptr;
    for (const Json::Member& member : *record)
      members.push_back(json_property(member.key, member.value,
                                      of_members != nullptr ? of_members->find(member.key) : nullptr));
    property = compound_property(property.name, std::move(members), false);
  } else if (const auto* items = value.get_if<Json::Array>()) {
    for (const Json& item : *items) {
      const Json* const wrapped = item.find("type") != nullptr ? item.find("value") : nullptr;
      members.push_back(wrapped != nullptr ? json_property("", *wrapped, &item)
                                           : json_property("", item, nullptr));
    }
    property = compound_property(property.name, std::move(members), true);
  }
  property.custom_type = text_under(types, "propertytype");
  return property;
}

/// Before Tiled 1.2, properties were keyed by name, and so were their types.
Property keyed_property(const TiledNode& node, const Json* types) {
  Property property = json_property(std::string(node.tag()), node.json().value(), nullptr);
  if (property.type.empty()) property.type = text_under(types, node.tag());
  return property;
}

}  // namespace

Properties read_tiled_properties(const TiledNode& owner) {
  Properties properties;
  for (const TiledNode& node : owner.wrapped_children("properties", "property")) {
    if (node.is_xml()) {
      properties.push_back(xml_property(node));
    } else if (!node.tag().empty()) {
      properties.push_back(keyed_property(node, owner.json().value().find("propertytypes")));
    } else {
      const Json& record = node.json().value();
      const Json* const value = record.find("value");
      properties.push_back(json_property(node.text("name"), value != nullptr ? *value : Json(), &record));
    }
  }
  return properties;
}

}  // namespace scanloom
