#include "scanloom/formats/map/ldtk/ldtk_field_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/faults.hpp"
#include "scanloom/base/path.hpp"
#include "scanloom/base/text.hpp"
#include "scanloom/formats/map/ldtk/ldtk_reader.hpp"
#include "scanloom/model/json_values.hpp"

namespace scanloom {
namespace {

Json editor_value(const char* id, Json content) {
  return Json::object({{"id", id}, {"params", Json::array({std::move(content)})}});
}

std::string ldtk_color_of(const JsonField& number) {
  return fmt::format("#{:06X}", number.integer(0, 0xFFFFFF));
}

/// The editor takes the escapes out of such a text when it loads it.
std::string escaped_lines(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '\\' ? "\\\\" : c == '\n' ? "\\n" : std::string(1, c);
  return escaped;
}

Json tile_of_field(const JsonField& field, Rect area) {
  const std::optional<int> tileset = read_ldtk_number(field, "tilesetUid");
  if (!tileset) throw Error("it has no tileset").hint("choose one in LDtk");
  return Json::object({{"tilesetUid", *tileset}, {"x", area.x}, {"y", area.y}, {"w", area.w}, {"h", area.h}});
}

void check_tile_area(const JsonField& defs, const JsonField& field, Rect area) {
  for (const JsonField& tileset : defs.list("tilesets")) {
    if (read_ldtk_number(tileset, "uid") != read_ldtk_number(field, "tilesetUid")) continue;
    const Size size{tileset["pxWid"].integer(0, INT32_MAX), tileset["pxHei"].integer(0, INT32_MAX)};
    const int grid = tileset["tileGridSize"].integer(0, INT32_MAX);
    if (Rect::of(size).contains(area) && std::min(area.w, area.h) >= grid) return;
    throw Error(fmt::format("{} holds no tile of its tileset, which has {}x{} pixels in tiles of {}",
                            to_json(area).dump_line(), size.w, size.h, grid))
        .hint("give [x, y, w, h] in pixels");
  }
}

const LdtkTargets::Entity& entity_named(const std::string& name, const LdtkTargets& targets) {
  const size_t count = targets.entities.count(name);
  if (count == 1) return targets.entities.find(name)->second;
  if (count > 1)
    throw Error(fmt::format("{} objects are named \"{}\"", count, name))
        .hint(R"(place the one that is meant in "objects", under a name of its own)");
  std::vector<std::string_view> names;
  for (auto one = targets.entities.begin(); one != targets.entities.end();
       one = targets.entities.upper_bound(one->first))
    names.push_back(one->first);
  throw Error(fmt::format("no object has the \"name\" \"{}\"", name))
      .hint(names.empty() ? "give the one that is meant a name" : suggest(name, names));
}

/// How a script gives a value of that type, where its name does not say.
std::string form_of_value(std::string_view type) {
  if (type == "Point") return "give [column, row]";
  if (type == "Tile") return "give [x, y, w, h] in pixels";
  if (type == "Color") return "give \"#rrggbb\"";
  return type == "EntityRef" ? "give an object's name" : "";
}

}  // namespace

std::string ldtk_color_text(Rgba color) {
  return fmt::format("#{:06X}", color.packed() >> 8);
}

bool share_ldtk_tag(const JsonField& record, std::string_view key, const JsonField& entity) {
  return std::ranges::any_of(record.list(key), [&](const JsonField& tag) {
    return std::ranges::any_of(entity.list("tags"),
                               [&](const JsonField& own) { return own.text() == tag.text(); });
  });
}

LdtkFieldWriter::LdtkFieldWriter(JsonField defs, const JsonField* entity, Size cells)
    : defs_(std::move(defs)),
      entity_(entity),
      fields_(entity != nullptr ? entity->list("fieldDefs") : defs_.list("levelFields")),
      rules_(read_ldtk_field_defs(fields_, defs_)),
      owner_(entity != nullptr ? "the entity " + (*entity)["identifier"].text() : "the level"),
      cells_(cells) {}

LdtkFieldRecords LdtkFieldWriter::write(const Properties& properties, const LdtkTargets& targets,
                                        Diagnostics& warnings) const {
  const Properties given = as_ldtk_fields(properties, rules_, owner_);
  LdtkFieldRecords records;
  std::vector<std::string_view> known;
  for (size_t field = 0; field < fields_.size(); ++field) {
    const std::string& name = rules_[field].name;
    known.emplace_back(name);
    Json record = at_place(field_place(rules_[field], owner_),
                           [&] { return instance(field, find_property(given, name), targets); });
    warn_of_lack(field, *record.find("__value"), targets, warnings);
    lend_looks(field, record, records);
    if (fields_[field].boolean_or("exportToToc", false)) records.listed.set(name, *record.find("__value"));
    records.instances.push(std::move(record));
  }
  for (const Property& property : given) {
    if (std::ranges::count(known, property.name) == 0)
      warnings.warn(fmt::format("the project has no field \"{}\" for {}, so it is left out{}", property.name,
                                owner_, known.empty() ? "" : "; " + suggest(property.name, known)));
  }
  return records;
}

std::optional<LdtkFieldWriter::Value> LdtkFieldWriter::value_for(size_t field, const Json& given,
                                                                 const LdtkTargets& targets) const {
  const std::string& type = rules_[field].type;
  const JsonField value(given);
  const size_t length = value.is_array() ? value.items().size() : 0;
  if (type == "Int" && given.get_if<int64_t>() != nullptr) return Value{given, editor_value("V_Int", given)};
  if (type == "Float" && value.is_number()) return Value{given, editor_value("V_Float", given)};
  if (type == "Bool" && value.is_boolean()) return Value{given, editor_value("V_Bool", given)};
  if (type == "Point" && length == 2) {
    const Point cell = read_point(value);
    if (!Rect::of(cells_).contains(cell))
      throw Error(
          fmt::format("{},{} lies outside the layer's {}x{} cells", cell.x, cell.y, cells_.w, cells_.h));
    return Value{Json::object({{"cx", cell.x}, {"cy", cell.y}}),
                 editor_value("V_String", fmt::format("{},{}", cell.x, cell.y))};
  }
  if (type == "Tile" && length == 4) {
    const Rect area = read_rect(value);
    check_tile_area(defs_, fields_[field], area);
    return Value{tile_of_field(fields_[field], area),
                 editor_value("V_String", fmt::format("{},{},{},{}", area.x, area.y, area.w, area.h))};
  }
  if (!value.is_text()) return std::nullopt;
  if (type == "EntityRef") {
    const Json& reference = reference_to(field, value.text(), targets);
    return Value{reference, editor_value("V_String", *reference.find("entityIid"))};
  }
  if (const std::optional<Rgba> color = parse_color(value.text());
      color && color->a == 255 && type == "Color")
    return Value{ldtk_color_text(*color), editor_value("V_Int", color->packed() >> 8)};
  if (type == "Multilines" || read_ldtk_text(fields_[field], "type") == "F_Text")
    return Value{given, editor_value("V_String", escaped_lines(value.text()))};
  if (type == "String" || type == "FilePath" || type.find("Enum.") != std::string::npos)
    return Value{given, editor_value("V_String", given)};
  return std::nullopt;
}

const Json& LdtkFieldWriter::reference_to(size_t field, const std::string& name,
                                          const LdtkTargets& targets) const {
  const LdtkTargets::Entity& target = entity_named(name, targets);
  if (target.def == nullptr)
    throw Error(fmt::format("\"{}\" is left out, since no layer of the project takes an entity \"{}\"", name,
                            target.type));
  const JsonField& def = fields_[field];
  const std::string allowed = read_ldtk_text(def, "allowedRefs");
  if ((allowed == "OnlySame" && entity_ != nullptr && entity_ != target.def) ||
      (allowed == "OnlySpecificEntity" &&
       read_ldtk_number(def, "allowedRefsEntityUid") != read_ldtk_number(*target.def, "uid")) ||
      (allowed == "OnlyTags" && !share_ldtk_tag(def, "allowedRefTags", *target.def)))
    throw Error(fmt::format("it may not lead to \"{}\", whose type is {}", name, target.type))
        .hint("see the field's allowed references in LDtk");
  return target.iids;
}

Json LdtkFieldWriter::default_value(size_t field) const {
  const LdtkFieldDef& rule = rules_[field];
  if (rule.is_array) return Json::array();
  if (const auto given = fields_[field].given("defaultOverride")) {
    const JsonField value = (*given)["params"].items(1).front();
    if (rule.type == "Color") return ldtk_color_of(value);
    if (rule.type != "Tile") return value.value();
    const Json area = Json::parse(as_bytes("[" + value.text() + "]"));
    return tile_of_field(fields_[field], read_rect(JsonField(area)));
  }
  if (fields_[field].boolean_or("canBeNull", true)) return {};
  const double zero = std::min(std::max(0.0, rule.least.value_or(0)), rule.most.value_or(INT32_MAX));
  if (rule.type == "Int") return static_cast<int>(std::clamp<double>(zero, INT32_MIN, INT32_MAX));
  if (rule.type == "Float") return zero;
  if (rule.type == "Bool") return false;
  if (rule.type == "Color") return "#000000";
  return rule.type == "String" || rule.type == "Multilines" ? Json("") : Json();
}

Json LdtkFieldWriter::instance(size_t field, const Json* given, const LdtkTargets& targets) const {
  const LdtkFieldDef& rule = rules_[field];
  const std::string& type = fields_[field]["__type"].text();
  Json shown = given != nullptr ? Json::array() : default_value(field);
  Json stored = Json::array();
  if (given != nullptr) {
    const auto* const list = rule.is_array ? given->get_if<Json::Array>() : nullptr;
    const bool is_one =
        list == nullptr || (rule.is_tuple() && !list->empty() && JsonField(list->front()).is_number());
    for (const Json& item : is_one ? Json::Array{*given} : *list) {
      std::optional<Value> value = value_for(field, item, targets);
      if (!value)
        throw Error(fmt::format("{} does not suit its type, {}", item.dump_line(), type))
            .hint(form_of_value(rule.type));
      stored.push(std::move(value->stored));
      if (rule.is_array) {
        shown.push(std::move(value->shown));
      } else {
        shown = std::move(value->shown);
      }
    }
  }
  return Json::object({{"__identifier", rule.name},
                       {"__type", type},
                       {"__value", std::move(shown)},
                       {"__tile", {}},
                       {"defUid", rule.uid},
                       {"realEditorValues", std::move(stored)}});
}

void LdtkFieldWriter::warn_of_lack(size_t field, const Json& value, const LdtkTargets& targets,
                                   Diagnostics& warnings) const {
  const auto warn = [&](const std::string& fault) {
    warnings.warn(
        fmt::format("{} {}, and LDtk will show that as an error", field_place(rules_[field], owner_), fault));
  };
  if (value.is_null() && !fields_[field].boolean_or("canBeNull", true)) warn("needs a value");
  const auto* const items = value.get_if<Json::Array>();
  for (const Json& item : items != nullptr ? *items : Json::Array{value}) {
    const auto* const path = rules_[field].type == "FilePath" ? item.get_if<std::string>() : nullptr;
    if (path != nullptr && (is_absolute(*path) || !targets.has_file(*path)))
      warn(fmt::format("is \"{}\", which is no path from the project's folder to a file", *path));
  }
  if (items == nullptr) return;
  if (const auto least = read_ldtk_number(fields_[field], "arrayMinLength");
      least && std::ssize(*items) < *least)
    warn("needs at least " + counted(*least, "value"));
  if (const auto most = read_ldtk_number(fields_[field], "arrayMaxLength");
      most && std::ssize(*items) > *most)
    warn("takes at most " + counted(*most, "value"));
}

void LdtkFieldWriter::lend_looks(size_t field, Json& instance, LdtkFieldRecords& records) const {
  const std::string& type = rules_[field].type;
  Json& value = *instance.find("__value");
  const Json first = !rules_[field].is_array ? value : value.items().empty() ? Json() : value.items().front();
  Json tile = type == "Tile" ? first : Json();
  Json color = type == "Color" ? first : Json();
  const auto* const id = first.get_if<std::string>();
  for (const JsonField& own : ldtk_enum_values(defs_, type)) {
    if (id == nullptr || own["id"].text() != *id) continue;
    if (const auto rect = own.given("tileRect")) tile = rect->value();
    if (const auto number = own.given("color")) color = ldtk_color_of(*number);
  }
  if (read_ldtk_text(fields_[field], "editorDisplayMode") == "EntityTile") {
    if (records.tile.is_null()) records.tile = tile;
    instance.set("__tile", std::move(tile));
  }
  if (records.color.is_null() && fields_[field].boolean_or("useForSmartColor", type == "Color"))
    records.color = std::move(color);
}

}  // namespace scanloom
