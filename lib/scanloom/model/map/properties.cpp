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

}  // namespace scanloom
