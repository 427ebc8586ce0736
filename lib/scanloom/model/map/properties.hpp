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
  /// Tiled's name for its type, such as `color` or `file`. When empty, the value shows it.
  std::string type = {};
  /// The name of the user's own class or enumeration, if any.
  std::string custom_type = {};
  /// The members of a class or the items of a list, when their types are known. `value` has them bare.
  std::vector<Property> members = {};
};

using Properties = std::vector<Property>;

/// What a Tiled file says that nothing here acts on, kept so that it can be written again. An object is a
/// child element in XML, and any other value an attribute.
using Extras = Json::Object;

/// A class, or with `is_list` a list, whose value is made from its members.
Property compound_property(std::string name, Properties members, bool is_list);

/// Tiled's name for its type, by the value where none is declared.
std::string type_of(const Property& property);
/// The members of a class or the items of a list, by the value where their types are not known.
Properties members_of(const Property& property);

/// The value of the property of that name, or null.
const Json* find_property(const Properties& properties, std::string_view name);
/// The properties as one object, from name to value.
Json to_json(const Properties& properties);

}  // namespace scanloom
