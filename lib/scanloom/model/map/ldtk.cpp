#include "scanloom/model/map/ldtk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/json_field.hpp"
#include "scanloom/base/text.hpp"

namespace scanloom {
namespace {

Json allowed_field_value(const Json& value, const LdtkFieldDef& def) {
  const JsonField field(value);
  if (field.is_number())
    static_cast<void>(field.number(def.least.value_or(-INT32_MAX), def.most.value_or(INT32_MAX)));
  return def.choices.empty() ? value
                             : Json(def.choices[field.choice({def.choices.begin(), def.choices.end()})]);
}

}  // namespace

std::string field_place(const LdtkFieldDef& field, const std::string& owner) {
  return fmt::format("the field \"{}\" of {}", field.name, owner);
}

Properties as_ldtk_fields(Properties properties, const std::vector<LdtkFieldDef>& defs,
                          const std::string& owner) {
  for (Property& property : properties) {
    auto def = std::ranges::find(defs, property.name, &LdtkFieldDef::name);
    if (def == defs.end())
      def = std::ranges::find_if(
          defs, [&](const LdtkFieldDef& one) { return equal_ignoring_case(one.name, property.name); });
    if (def == defs.end()) continue;
    if (property.name != def->name && find_property(properties, def->name) != nullptr)
      throw Error(fmt::format("{} is given twice, once as \"{}\"", field_place(*def, owner), property.name));
    property.name = def->name;
    if (def->is_tuple()) continue;
    at_place(field_place(*def, owner), [&] {
      if (property.value.get_if<Json::Array>() == nullptr)
        return void(property.value = allowed_field_value(property.value, *def));
      if (!def->is_array) throw Error("it holds one value, and not a list");
      for (Json& item : property.value.items()) item = allowed_field_value(item, *def);
    });
  }
  return properties;
}

const LdtkTileset& LdtkProject::tileset(int uid) const {
  const auto found = std::ranges::find(tilesets, uid, &LdtkTileset::uid);
  if (found == tilesets.end()) throw Error(fmt::format("the project has no tileset with the uid {}", uid));
  return *found;
}

int LdtkProject::common_grid() const {
  int grid = 0;
  for (const LdtkLayerDef& layer : layers) {
    if (layer.kind != LdtkLayerKind::entities) grid = std::gcd(grid, layer.grid);
  }
  return grid > 0 ? grid : LdtkLayerDef{}.grid;
}

std::string level_place(const LdtkLevel& level) {
  return fmt::format("level \"{}\"", level.full_name());
}

std::string level_place(const LdtkLevel& level, const LdtkLayerDef& layer) {
  return fmt::format("{}, layer \"{}\"", level_place(level), layer.name);
}

}  // namespace scanloom
