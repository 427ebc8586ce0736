// A new level for a project, as the editor would save it.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/hash.hpp"
#include "scanloom/base/random.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/ldtk/ldtk_field_writer.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/formats/map/ldtk/ldtk_writer.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

/// `name` is of letters, digits and underscores.
std::string in_identifier_style(std::string name, std::string_view style) {
  if (style == "Lowercase") return lower_case(name);
  const size_t capitals = style == "Uppercase" ? name.size() : style == "Free" ? 0 : 1;
  for (char& c : std::span(name).first(std::min(capitals, name.size()))) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return name;
}

/// 45% of the way to white.
Rgba level_label_color(Rgba color) {
  const auto paler = [](int level) { return static_cast<uint8_t>(level + ((255 - level) * 45 + 50) / 100); };
  return {paler(color.r), paler(color.g), paler(color.b)};
}

class LdtkLevelWriter {
 public:
  LdtkLevelWriter(const Json& document, const LdtkProject& project, const LdtkLevel& level,
                  HasLdtkFile has_file, Diagnostics& warnings)
      : root_(document),
        entity_defs_(root_["defs"].list("entities")),
        project_(project),
        level_(level),
        warnings_(warnings),
        uid_(root_.integer_or("nextUid", 0, 0, INT32_MAX - 1)),
        random_(hash_of(as_bytes(level.name)).low),
        iid_(new_iid()),
        targets_{{}, std::move(has_file)} {
    const std::vector<JsonField> worlds = root_.list("worlds");
    world_iid_ =
        worlds.empty() ? read_ldtk_text(root_, "dummyWorldIid") : read_ldtk_text(worlds.front(), "iid");
    is_linear_ = read_ldtk_text(worlds.empty() ? root_ : worlds.front(), "worldLayout").starts_with("Linear");
  }

  [[nodiscard]] int uid() const { return uid_; }

  Json record(const std::vector<NewEntity>& entities) {
    Json layers = Json::array();
    for (const LdtkLayer& layer : level_.layers) layers.push(layer_record(layer));
    add_entities(entities, layers.items());
    const LdtkFieldRecords fields = LdtkFieldWriter(root_["defs"], nullptr, level_.layers.front().cells)
                                        .write(level_.fields, targets_, warnings_);
    const Rgba own_color = fields.color.is_null() ? level_.color : read_color(JsonField(fields.color));
    Json made = Json::object(
        {{"identifier", in_identifier_style(level_.name, read_ldtk_text(root_, "identifierStyle"))},
         {"iid", iid_},
         {"uid", uid_},
         {"worldX", is_linear_ ? -1 : 0},
         {"worldY", is_linear_ ? -1 : 0},
         {"worldDepth", 0},
         {"pxWid", level_.area.w},
         {"pxHei", level_.area.h},
         {"__bgColor", ldtk_color_text(level_.color)},
         {"bgColor", {}},
         {"useAutoIdentifier", false},
         {"bgRelPath", {}},
         {"bgPos", {}},
         {"bgPivotX", 0.5},
         {"bgPivotY", 0.5},
         {"__smartColor", ldtk_color_text(level_label_color(own_color))},
         {"__bgPos", {}},
         {"externalRelPath", {}},
         {"fieldInstances", fields.instances},
         {"__neighbours", Json::array()}});
    made.add("layerInstances", std::move(layers));
    store_auto_tiles(made, level_);
    return made;
  }

  /// The project's list of the entities that ask to be in it. Call it after record().
  [[nodiscard]] Json table_of_contents() const {
    const bool has_old_form = std::ranges::any_of(root_.list("flags"), [](const JsonField& flag) {
      return flag.text() == "ExportOldTableOfContentData";
    });
    Json table = Json::array();
    for (const JsonField& def : entity_defs_) {
      if (!def.boolean_or("exportToToc", false)) continue;
      const auto kind = kinds_.find(lower_case(def["identifier"].text()));
      const Json::Array listed =
          kind != kinds_.end() && kind->second.def == &def ? kind->second.listed : Json::Array();
      Json old_form = Json::array();
      for (size_t n = 0; has_old_form && n < listed.size(); ++n) old_form.push(*listed[n].find("iids"));
      table.push(Json::object({{"identifier", def["identifier"].text()},
                               {"instances", old_form},
                               {"instancesData", Json(listed)}}));
    }
    return table;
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

  /// The first layer of entities whose tags let it in.
  [[nodiscard]] std::optional<size_t> layer_for(const JsonField& entity) const {
    const std::vector<JsonField> layers = root_["defs"].list("layers");
    for (size_t n = 0; n < layers.size(); ++n) {
      if (project_.layers[n].kind == LdtkLayerKind::entities &&
          !share_ldtk_tag(layers[n], "excludedTags", entity) &&
          (layers[n].list("requiredTags").empty() || share_ldtk_tag(layers[n], "requiredTags", entity)))
        return n;
    }
    return std::nullopt;
  }

  /// What the objects of one type become.
  struct EntityKind {
    const JsonField* def = nullptr;
    size_t layer = 0;
    /// Without it they are left out.
    std::optional<LdtkFieldWriter> fields = {};
    int count = 0;
    /// Their entries in the table of contents.
    Json::Array listed = {};
  };

  EntityKind kind_for(std::string_view type) {
    std::vector<std::string_view> names;
    for (const JsonField& def : entity_defs_) {
      if (!equal_ignoring_case(names.emplace_back(def["identifier"].text()), type)) continue;
      if (const std::optional<size_t> layer = layer_for(def)) {
        return {&def, *layer, LdtkFieldWriter(root_["defs"], &def, level_.layers[*layer].cells)};
      }
      warnings_.warn(
          fmt::format("no layer of the project takes the entity {}, so it is left out", names.back()));
      return {};
    }
    warnings_.warn(fmt::format("the project has no entity \"{}\", so objects of that type are left out{}",
                               type, names.empty() ? "" : "; " + suggest(type, names)));
    return {};
  }

  void add_entities(const std::vector<NewEntity>& entities, std::span<Json> layers) {
    // A field may lead to an entity that comes later, so all get their ids first.
    std::vector<std::pair<EntityKind*, Json>> placed;
    for (const NewEntity& entity : entities) {
      const auto [entry, is_new] = kinds_.try_emplace(lower_case(entity.type));
      EntityKind& kind = is_new ? entry->second = kind_for(entity.type) : entry->second;
      placed.emplace_back(&kind, Json());
      if (kind.fields) {
        placed.back().second = Json::object({{"entityIid", new_iid()},
                                             {"layerIid", *layers[kind.layer].find("iid")},
                                             {"levelIid", iid_},
                                             {"worldIid", world_iid_}});
      }
      if (!entity.name.empty())
        targets_.entities.emplace(entity.name,
                                  LdtkTargets::Entity{entity.type, kind.def, placed.back().second});
    }
    for (size_t n = 0; n < entities.size(); ++n) {
      EntityKind& kind = *placed[n].first;
      if (!kind.fields) continue;
      LdtkFieldRecords fields = at_place(std::string(entities[n].place), [&] {
        return kind.fields->write(*entities[n].fields, targets_, warnings_);
      });
      layers[kind.layer]
          .find("entityInstances")
          ->push(entity_record(entities[n], std::move(placed[n].second), std::move(fields), kind));
      if (const int most = kind.def->integer_or("maxCount", 0, 0, INT32_MAX);
          most > 0 && kind.count++ == most)
        warnings_.warn(fmt::format("the project allows {} of the entity {}, and the level has more", most,
                                   entities[n].type));
    }
  }

  Json entity_record(const NewEntity& entity, Json iids, LdtkFieldRecords fields, EntityKind& kind) const {
    const JsonField& def = *kind.def;
    const int grid = project_.layers[kind.layer].grid;
    const RealPoint pivot{def.number_or("pivotX", 0, 0, 1), def.number_or("pivotY", 0, 0, 1)};
    const Point at = entity.area.corner() + Point{static_cast<int>(pivot.x * entity.area.w),
                                                  static_cast<int>(pivot.y * entity.area.h)};
    const Json width = entity.sized ? Json(entity.area.w) : def["width"].value();
    const Json height = entity.sized ? Json(entity.area.h) : def["height"].value();
    if (fields.tile.is_null() && def.given("tileRect")) fields.tile = def["tileRect"].value();
    Json record = Json::object(
        {{"__identifier", def["identifier"].text()},
         {"__grid",
          to_json(Point{(at.x - (pivot.x == 1 ? 1 : 0)) / grid, (at.y - (pivot.y == 1 ? 1 : 0)) / grid})},
         {"__pivot", Json::array({pivot.x, pivot.y})},
         {"__tags", def["tags"].value()},
         {"__tile", fields.tile},
         {"__smartColor", fields.color.is_null() ? def["color"].value() : fields.color},
         {"iid", *iids.find("entityIid")},
         {"width", width},
         {"height", height},
         {"defUid", def["uid"].value()},
         {"px", to_json(at)}});
    record.add("fieldInstances", std::move(fields.instances));
    if (!is_linear_) {
      record.add("__worldX", at.x);
      record.add("__worldY", at.y);
    }
    if (def.boolean_or("exportToToc", false)) {
      kind.listed.push_back(Json::object({{"iids", std::move(iids)},
                                          {"worldX", at.x},
                                          {"worldY", at.y},
                                          {"widPx", width},
                                          {"heiPx", height},
                                          {"fields", fields.listed}}));
    }
    return record;
  }

  JsonField root_;
  std::vector<JsonField> entity_defs_;
  const LdtkProject& project_;
  const LdtkLevel& level_;
  Diagnostics& warnings_;
  int uid_;
  Random random_;
  std::string iid_;
  std::string world_iid_;
  /// Such a world's levels have no position.
  bool is_linear_ = false;
  /// By their types in lower case.
  std::map<std::string, EntityKind> kinds_;
  LdtkTargets targets_;
};

}  // namespace

void replace_ldtk_levels(Json& document, const LdtkProject& project, const LdtkLevel& level,
                         const std::vector<NewEntity>& entities, HasLdtkFile has_file,
                         Diagnostics& warnings) {
  LdtkLevelWriter writer(document, project, level, std::move(has_file), warnings);
  Json levels = Json::array();
  levels.push(writer.record(entities));
  document.set("toc", writer.table_of_contents());
  document.set("nextUid", writer.uid() + 1);
  document.set("externalLevels", false);
  Json* const worlds = document.find("worlds");
  if (worlds == nullptr || worlds->items().empty()) return document.set("levels", std::move(levels));
  Json first = std::move(worlds->items().front());
  first.set("levels", std::move(levels));
  *worlds = Json::array();
  worlds->push(std::move(first));
}

}  // namespace scanloom
