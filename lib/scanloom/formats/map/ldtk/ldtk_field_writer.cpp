#include "scanloom/formats/map/ldtk/ldtk_field_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scanloom/base/faults.hpp"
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

const Json& reference_to(const std::string& name, const LdtkReferences& references) {
  const size_t count = references.count(name);
  if (count == 1) return references.find(name)->second;
  if (count > 1)
    throw Error(fmt::format("{} entities are named \"{}\"", count, name)).hint("give each its own name");
  std::vector<std::string_view> names;
  for (const auto& reference : references) names.emplace_back(reference.first);
  throw Error(fmt::format("no entity is named \"{}\"", name))
      .hint(names.empty() ? R"(give the object that it leads to a "name")" : suggest(name, names));
}

/// The definition of one of an enum's values.
std::optional<JsonField> enum_value_def(const JsonField& defs, std::string_view type, const std::string& id) {
  for (const JsonField& own : defs.list(type.starts_with("Extern") ? "externalEnums" : "enums")) {
    if (!type.ends_with("Enum." + own["identifier"].text())) continue;
    for (const JsonField& value : own.list("values")) {
      if (value["id"].text() == id) return value;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string ldtk_color_text(Rgba color) {
  return fmt::format("#{:06X}", color.packed() >> 8);
}

LdtkFieldWriter::LdtkFieldWriter(JsonField defs, std::vector<JsonField> fields, std::string owner, Size cells)
    : defs_(std::move(defs)),
      fields_(std::move(fields)),
      rules_(read_ldtk_field_defs(fields_, defs_)),
      owner_(std::move(owner)),
      cells_(cells) {}

LdtkFieldRecords LdtkFieldWriter::write(const Properties& properties, const LdtkReferences& references,
                                        Diagnostics& warnings) const {
  const Properties given = as_ldtk_fields(properties, rules_, owner_);
  LdtkFieldRecords records;
  std::vector<std::string_view> known;
  for (size_t field = 0; field < fields_.size(); ++field) {
    const std::string& name = rules_[field].name;
    known.emplace_back(name);
    Json record = at_place(field_place(rules_[field], owner_),
                           [&] { return instance(field, find_property(given, name), references); });
    warn_of_lack(field, *record.find("__value"), warnings);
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
                                                                 const LdtkReferences& references) const {
  const std::string& type = rules_[field].type;
  const JsonField value(given);
  if (type == "Int" && given.get_if<int64_t>() != nullptr) return Value{given, editor_value("V_Int", given)};
  if (type == "Float" && value.is_number()) return Value{given, editor_value("V_Float", given)};
  if (type == "Bool" && value.is_boolean()) return Value{given, editor_value("V_Bool", given)};
  if (type == "Point") {
    if (!value.is_array())
      throw value.expected(rules_[field].is_array ? "[[column, row], ...]" : "[column, row]");
    const Point cell = read_point(value);
    if (!Rect::of(cells_).contains(cell))
      throw Error(
          fmt::format("{},{} lies outside the layer's {}x{} cells", cell.x, cell.y, cells_.w, cells_.h));
    return Value{Json::object({{"cx", cell.x}, {"cy", cell.y}}),
                 editor_value("V_String", fmt::format("{},{}", cell.x, cell.y))};
  }
  if (type == "Tile") {
    const Rect area = read_rect(value);
    return Value{tile_of_field(fields_[field], area),
                 editor_value("V_String", fmt::format("{},{},{},{}", area.x, area.y, area.w, area.h))};
  }
  if (!value.is_text()) return std::nullopt;
  if (type == "EntityRef") {
    const Json& reference = reference_to(value.text(), references);
    return Value{reference, editor_value("V_String", *reference.find("entityIid"))};
  }
  if (const std::optional<Rgba> color = parse_color(value.text()); color && type == "Color")
    return Value{ldtk_color_text(*color), editor_value("V_Int", color->packed() >> 8)};
  if (type == "Multilines" || read_ldtk_text(fields_[field], "type") == "F_Text")
    return Value{given, editor_value("V_String", escaped_lines(value.text()))};
  if (type == "String" || type == "FilePath" || type.find("Enum.") != std::string::npos)
    return Value{given, editor_value("V_String", given)};
  return std::nullopt;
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

Json LdtkFieldWriter::instance(size_t field, const Json* given, const LdtkReferences& references) const {
  const LdtkFieldDef& rule = rules_[field];
  const std::string& type = fields_[field]["__type"].text();
  Json shown = given != nullptr ? Json::array() : default_value(field);
  Json stored = Json::array();
  if (given != nullptr) {
    const auto* const list = rule.is_array ? given->get_if<Json::Array>() : nullptr;
    for (const Json& item : list != nullptr ? *list : Json::Array{*given}) {
      std::optional<Value> value = value_for(field, item, references);
      if (!value) throw Error(fmt::format("{} does not suit its type, {}", item.dump_line(), type));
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

void LdtkFieldWriter::warn_of_lack(size_t field, const Json& value, Diagnostics& warnings) const {
  const auto warn = [&](const std::string& fault) {
    warnings.warn(
        fmt::format("{} {}, and LDtk will show that as an error", field_place(rules_[field], owner_), fault));
  };
  if (value.is_null() && !fields_[field].boolean_or("canBeNull", true)) warn("needs a value");
  const auto* const items = value.get_if<Json::Array>();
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
  if (const auto own = id != nullptr ? enum_value_def(defs_, type, *id) : std::nullopt) {
    if (const auto rect = own->given("tileRect")) tile = rect->value();
    if (const auto number = own->given("color")) color = ldtk_color_of(*number);
  }
  if (read_ldtk_text(fields_[field], "editorDisplayMode") == "EntityTile") {
    if (records.tile.is_null()) records.tile = tile;
    instance.set("__tile", std::move(tile));
  }
  if (records.color.is_null() && fields_[field].boolean_or("useForSmartColor", type == "Color"))
    records.color = std::move(color);
}

}  // namespace scanloom
