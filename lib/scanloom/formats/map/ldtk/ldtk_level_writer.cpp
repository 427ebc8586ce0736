// A new level for a project, with every key that the editor's schema asks for.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "scanloom/base/hash.hpp"
#include "scanloom/base/random.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/formats/map/ldtk/ldtk_writer.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

std::string ldtk_color_text(Rgba color) {
  return fmt::format("#{:06X}", color.packed() >> 8);
}

/// The editor's own record of a value, or nothing when the value does not suit a field of that type.
std::optional<Json> editor_value(std::string_view type, const Json& value) {
  const auto record = [](const char* id, Json content) {
    return Json::object({{"id", id}, {"params", Json::array({std::move(content)})}});
  };
  const auto* const text = value.get_if<std::string>();
  const bool whole = value.get_if<int64_t>() != nullptr;
  if (type == "Int" && whole) return record("V_Int", value);
  if (type == "Float" && (whole || value.get_if<double>() != nullptr)) return record("V_Float", value);
  if (type == "Bool" && value.get_if<bool>() != nullptr) return record("V_Bool", value);
  if (text == nullptr) return std::nullopt;
  if (const std::optional<Rgba> color = parse_color(*text); color && type == "Color")
    return record("V_Int", color->packed() >> 8);
  if (type == "String" || type == "Multilines" || type == "FilePath" ||
      type.find("Enum.") != std::string_view::npos)
    return record("V_String", value);
  return std::nullopt;
}

/// What a field holds when nothing is given.
Json default_field_value(const JsonField& def) {
  const std::string& type = def["__type"].text();
  if (def.boolean_or("isArray", false)) return Json::array();
  if (const auto given = def.given("defaultOverride")) {
    const JsonField value = (*given)["params"].items(1).front();
    return type == "Color" ? Json(fmt::format("#{:06X}", value.integer(0, 0xFFFFFF))) : value.value();
  }
  if (type == "Bool") return false;
  if (type == "Color") return "#000000";
  return (type == "Int" || type == "Float") && !def.boolean_or("canBeNull", true) ? Json(0) : Json();
}

class LdtkLevelWriter {
 public:
  LdtkLevelWriter(const Json& document, const LdtkProject& project, const LdtkLevel& level,
                  Diagnostics& warnings)
      : root_(document),
        project_(project),
        level_(level),
        warnings_(warnings),
        uid_(root_.integer_or("nextUid", 0, 0, INT32_MAX - 1)),
        random_(hash_of(as_bytes(level.name)).low) {}

  [[nodiscard]] int uid() const { return uid_; }

  Json record(const std::vector<NewEntity>& entities) {
    Json layers = Json::array();
    for (const LdtkLayer& layer : level_.layers) layers.push(layer_record(layer));
    add_entities(entities, layers.items());
    const std::string color = ldtk_color_text(level_.color);
    Json made = Json::object(
        {{"identifier", level_.name},
         {"iid", new_iid()},
         {"uid", uid_},
         {"worldX", 0},
         {"worldY", 0},
         {"worldDepth", 0},
         {"pxWid", level_.area.w},
         {"pxHei", level_.area.h},
         {"__bgColor", color},
         {"bgColor", {}},
         {"useAutoIdentifier", false},
         {"bgRelPath", {}},
         {"bgPos", {}},
         {"bgPivotX", 0.5},
         {"bgPivotY", 0.5},
         {"__smartColor", color},
         {"__bgPos", {}},
         {"externalRelPath", {}},
         {"fieldInstances", field_records(root_["defs"].list("levelFields"), level_.fields, "its levels")},
         {"__neighbours", Json::array()}});
    made.add("layerInstances", std::move(layers));
    store_auto_tiles(made, level_);
    return made;
  }

 private:
  std::string new_iid() {
    const std::string digits = fmt::format("{:016x}{:016x}", random_.next(), random_.next());
    return fmt::format("{}-{}-4{}-8{}-{}", digits.substr(0, 8), digits.substr(8, 4), digits.substr(13, 3),
                       digits.substr(17, 3), digits.substr(20));
  }

  Json layer_record(const LdtkLayer& layer) {
    constexpr std::array<std::string_view, 4> kinds{"IntGrid", "Entities", "Tiles", "AutoLayer"};
    const LdtkLayerDef& def = project_.layers[layer.def];
    const std::string path = layer.tileset ? project_.tileset(*layer.tileset).path : "";
    return Json::object(
        {{"__identifier", def.name},
         {"__type", kinds.at(static_cast<size_t>(def.kind))},
         {"__cWid", layer.cells.w},
         {"__cHei", layer.cells.h},
         {"__gridSize", def.grid},
         {"__opacity", layer.opacity},
         {"__pxTotalOffsetX", layer.offset.x},
         {"__pxTotalOffsetY", layer.offset.y},
         {"__tilesetDefUid", layer.tileset ? Json(*layer.tileset) : Json()},
         {"__tilesetRelPath", path.empty() ? Json() : Json(path)},
         {"iid", new_iid()},
         {"levelId", uid_},
         {"layerDefUid", def.uid},
         {"pxOffsetX", 0},
         {"pxOffsetY", 0},
         {"visible", true},
         {"optionalRules", Json::array_of(layer.optional_groups)},
         {"intGridCsv", Json::Verbatim{fmt::format("[{}]", fmt::join(layer.values.cells(), ","))}},
         {"seed", layer.seed},
         {"overrideTilesetUid", {}},
         {"gridTiles", Json::array()},
         {"entityInstances", Json::array()}});
  }

  Json field_records(const std::vector<JsonField>& defs, const Properties& properties,
                     const std::string& owner) {
    const Properties given = as_ldtk_fields(properties, read_ldtk_field_defs(defs, root_["defs"]), owner);
    Json records = Json::array();
    std::set<std::string_view> known;
    for (const JsonField& def : defs) {
      const std::string& name = def["identifier"].text();
      known.insert(name);
      const Json* const value = find_property(given, name);
      Json record = Json::object({{"__identifier", name},
                                  {"__type", def["__type"].text()},
                                  {"__value", default_field_value(def)},
                                  {"__tile", {}},
                                  {"defUid", def["uid"].value()},
                                  {"realEditorValues", Json::array()}});
      if (value != nullptr) give_value(record, def, *value, owner);
      records.push(std::move(record));
    }
    for (const Property& property : given) {
      if (!known.contains(property.name))
        warnings_.warn(
            fmt::format("the project has no field \"{}\" for {}, so it is left out{}", property.name, owner,
                        known.empty() ? "" : "; " + suggest(property.name, {known.begin(), known.end()})));
    }
    return records;
  }

  static void give_value(Json& record, const JsonField& def, const Json& value, const std::string& owner) {
    std::string_view type = def["__type"].text();
    const bool is_array = type.starts_with("Array<");
    if (is_array) type = type.substr(6, type.size() - 7);
    const Json::Array items = is_array && value.get_if<Json::Array>() != nullptr
                                  ? *value.get_if<Json::Array>()
                                  : Json::Array{value};
    for (const Json& item : items) {
      std::optional<Json> own = editor_value(type, item);
      if (!own)
        throw Error(fmt::format("{} does not suit the field \"{}\" of {}, which is {}", value.dump_line(),
                                def["identifier"].text(), owner, def["__type"].text()));
      record.find("realEditorValues")->push(std::move(*own));
    }
    record.set("__value", is_array ? Json(items) : value);
  }

  /// The first layer of entities whose tags let it in.
  [[nodiscard]] std::optional<size_t> layer_for(const JsonField& entity) const {
    const auto shares_tag = [&](const JsonField& layer, std::string_view key) {
      return std::ranges::any_of(layer.list(key), [&](const JsonField& tag) {
        return std::ranges::any_of(entity.list("tags"),
                                   [&](const JsonField& own) { return own.text() == tag.text(); });
      });
    };
    const std::vector<JsonField> layers = root_["defs"].list("layers");
    for (size_t n = 0; n < layers.size(); ++n) {
      if (project_.layers[n].kind == LdtkLayerKind::entities && !shares_tag(layers[n], "excludedTags") &&
          (layers[n].list("requiredTags").empty() || shares_tag(layers[n], "requiredTags")))
        return n;
    }
    return std::nullopt;
  }

  /// What the objects of one type become.
  struct EntityKind {
    const JsonField* def = nullptr;
    std::optional<size_t> layer = {};
    int count = 0;
  };

  EntityKind kind_for(std::string_view type, const std::vector<JsonField>& defs) {
    std::vector<std::string_view> names;
    for (const JsonField& def : defs) {
      if (!equal_ignoring_case(names.emplace_back(def["identifier"].text()), type)) continue;
      const EntityKind kind{&def, layer_for(def)};
      if (!kind.layer)
        warnings_.warn(
            fmt::format("no layer of the project takes the entity {}, so it is left out", names.back()));
      return kind;
    }
    warnings_.warn(fmt::format("the project has no entity \"{}\", so objects of that type are left out{}",
                               type, names.empty() ? "" : "; " + suggest(type, names)));
    return {};
  }

  void add_entities(const std::vector<NewEntity>& entities, std::span<Json> layers) {
    const std::vector<JsonField> defs = root_["defs"].list("entities");
    std::map<std::string, EntityKind> kinds;
    for (const NewEntity& entity : entities) {
      const auto [entry, is_new] = kinds.try_emplace(lower_case(entity.type));
      EntityKind& kind = is_new ? entry->second = kind_for(entity.type, defs) : entry->second;
      if (!kind.layer) continue;
      layers[*kind.layer]
          .find("entityInstances")
          ->push(entity_record(entity, *kind.def, project_.layers[*kind.layer].grid));
      if (const int most = kind.def->integer_or("maxCount", 0, 0, INT32_MAX);
          most > 0 && kind.count++ == most)
        warnings_.warn(
            fmt::format("the project allows {} of the entity {}, and the level has more", most, entity.type));
    }
  }

  Json entity_record(const NewEntity& entity, const JsonField& def, int grid) {
    const RealPoint pivot{def.number_or("pivotX", 0, 0, 1), def.number_or("pivotY", 0, 0, 1)};
    const Point at = entity.area.corner() + Point{static_cast<int>(pivot.x * entity.area.w),
                                                  static_cast<int>(pivot.y * entity.area.h)};
    const std::string& name = def["identifier"].text();
    return Json::object(
        {{"__identifier", name},
         {"__grid",
          to_json(Point{(at.x - (pivot.x == 1 ? 1 : 0)) / grid, (at.y - (pivot.y == 1 ? 1 : 0)) / grid})},
         {"__pivot", Json::array({pivot.x, pivot.y})},
         {"__tags", def["tags"].value()},
         {"__tile", def.given("tileRect") ? def["tileRect"].value() : Json()},
         {"__smartColor", def["color"].text()},
         {"iid", new_iid()},
         {"width", entity.sized ? Json(entity.area.w) : def["width"].value()},
         {"height", entity.sized ? Json(entity.area.h) : def["height"].value()},
         {"defUid", def["uid"].value()},
         {"px", to_json(at)},
         {"fieldInstances", field_records(def.list("fieldDefs"), *entity.fields, "the entity " + name)},
         {"__worldX", at.x},
         {"__worldY", at.y}});
  }

  JsonField root_;
  const LdtkProject& project_;
  const LdtkLevel& level_;
  Diagnostics& warnings_;
  int uid_;
  Random random_;
};

}  // namespace

void replace_ldtk_levels(Json& document, const LdtkProject& project, const LdtkLevel& level,
                         const std::vector<NewEntity>& entities, Diagnostics& warnings) {
  LdtkLevelWriter writer(document, project, level, warnings);
  Json levels = Json::array();
  levels.push(writer.record(entities));
  document.set("nextUid", writer.uid() + 1);
  document.set("externalLevels", false);
  document.set("toc", Json::array());
  Json* const worlds = document.find("worlds");
  if (worlds == nullptr || worlds->items().empty()) return document.set("levels", std::move(levels));
  Json first = std::move(worlds->items().front());
  first.set("levels", std::move(levels));
  *worlds = Json::array();
  worlds->push(std::move(first));
}

}  // namespace scanloom
