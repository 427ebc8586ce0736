#include "scanloom/model/map/properties.hpp"

#include <algorithm>

namespace scanloom {

const Json* find_property(const Properties& properties, std::string_view name) {
  const auto found = std::ranges::find(properties, name, &Property::name);
  return found == properties.end() ? nullptr : &found->value;
}

Json to_json(const Properties& properties) {
  Json values = Json::object();
  for (const Property& property : properties) {
    if (values.find(property.name) == nullptr) values.add(property.name, property.value);
  }
  return values;
}

Property compound_property(std::string name, Properties members, bool is_list) {
  Json value = is_list ? Json::array() : to_json(members);
  for (size_t i = 0; is_list && i < members.size(); ++i) value.push(members[i].value);
  return {std::move(name), std::move(value), is_list ? "list" : "class", "", std::move(members)};
}

std::string type_of(const Property& property) {
  if (!property.type.empty()) return property.type;
  if (property.value.get_if<bool>() != nullptr) return "bool";
  if (property.value.get_if<int64_t>() != nullptr) return "int";
  if (property.value.get_if<double>() != nullptr) return "float";
  if (property.value.get_if<Json::Array>() != nullptr) return "list";
  return property.value.get_if<Json::Object>() != nullptr ? "class" : "string";
}

Properties members_of(const Property& property) {
  Properties members = property.members;
  if (!members.empty()) return members;
  if (const auto* record = property.value.get_if<Json::Object>()) {
    for (const Json::Member& member : *record) members.push_back({member.key, member.value});
  } else if (const auto* items = property.value.get_if<Json::Array>()) {
    for (const Json& item : *items) members.push_back({"", item});
  }
  return members;
}

}  // namespace scanloom
