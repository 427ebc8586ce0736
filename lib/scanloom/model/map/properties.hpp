#pragma once

#include <string>
#include <vector>

#include "scanloom/base/json.hpp"

namespace scanloom {

/// One of Tiled's custom properties.
struct Property {
  std::string name;
  /// A bool, a number or text; an object for a class, and an array for a list.
  Json value;
  /// Tiled's name for a type that the value does not show: `color`, `file` or `object`. Else empty.
  std::string type = {};
  /// The name of the user's own class or enumeration, if any.
  std::string custom_type = {};
};

using Properties = std::vector<Property>;

/// The value of the property of that name, or null.
const Json* find_property(const Properties& properties, std::string_view name);
/// The properties as one object, from name to value.
Json to_json(const Properties& properties);

}  // namespace scanloom
